# Only text whose terms allow commercial use.
origin: {detector: "ready:phrases", version: 1, license: apache-2.0, commercial: true}
# On the validation reviews, paraphrase-multilingual-mpnet-base-v2 did no better, and neither did context, centring or n-grams.
encoder: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
# Corpora of one product were labelled together, so their wishes have the same names.
corpora:
  {en-covid-tracing-apps: tracing-en-de, de-corona-warn-app: tracing-en-de, fr-stopcovid-app: tracing-fr-it, it-immuni-app: tracing-fr-it,
   fr-apetiz-app: vouchers, en-nhs-fft-phase2: hospitals, en-clothing: clothing, de-cimt-proposals: streets, ja-quasi-reviews: hotels,
   zh-asap-sample: restaurants, ko-nsmc: films}
lora_rank: 32
learning_rate: 7.0e-4
steps: 1800
shares: {real: 0.25, written: 0.4, simulated: 0.35}
wishes_per_step: 24
phrases_per_wish: 5
temperature: 0.08
pivot: 0.55
