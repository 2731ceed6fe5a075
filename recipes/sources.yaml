# Every text that a recipe may name. `commercial` says whether the stated terms allow commercial use.
written:
  credit: Sentences that a language model wrote and labelled for this project
  terms: Apache-2.0
  commercial: true
written-from-errors:
  credit: Sentences that a language model wrote and labelled after reading validation reviews that a detector had got wrong
  terms: Those reviews have no licence for commercial use, and some sentences may follow them closely
  commercial: false
en-clothing:
  credit: Women's E-Commerce Clothing Reviews (Nick Brooks 2018)
  terms: CC0 1.0
  commercial: true
ko-nsmc:
  credit: Naver Sentiment Movie Corpus (Lucy Park)
  terms: CC0 1.0
  commercial: true
tatoeba:
  credit: The contributors of tatoeba.org, as selected by www.manythings.org/anki
  terms: CC BY 2.0
  commercial: true
en-covid-tracing-apps: &tracing-apps
  credit: Google Play reviews of contact-tracing apps, collected by Malavolta, Ghaleb, David, van Rooijen and Stoelinga
  terms: MIT (Copyright (c) 2020 Software and Sustainability Group - VU). It is the licence of the collectors' repository, which says nothing of the reviewers' or the store's rights
  commercial: true
de-corona-warn-app: *tracing-apps
fr-stopcovid-app: *tracing-apps
it-immuni-app: *tracing-apps
fr-apetiz-app:
  credit: Google Play reviews of the Apetiz app, collected by Plouffi
  terms: MIT (Copyright (c) 2020 Plouffi). It is the licence of the collector's repository, which says nothing of the reviewers' or the store's rights
  commercial: true
en-nhs-fft-phase2:
  credit: Patients' feedback from NHS England and Nottinghamshire Healthcare NHS Foundation Trust
  terms: MIT (Copyright (c) 2021 NHS England). It is the licence of the repository, and does not name this file
  commercial: true
en-banking77:
  credit: BANKING77 (PolyAI; Casanueva and others 2020)
  terms: CC BY 4.0
  commercial: true
de-cimt-proposals:
  credit: Citizens' proposals to Bonn, Cologne, Moers and Krefeld (Romberg and Conrad 2021), without the labels and the Bonn survey
  terms: CC BY 4.0
  commercial: true
en-cfpb:
  credit: Complaints published by the US Consumer Financial Protection Bureau
  terms: Free for any use, as other repositories quote the Bureau
  commercial: true
es-muchocine:
  credit: Film reviews from muchocine.net (Cruz, Troyano, Enriquez and Ortega 2008)
  terms: CC BY 2.1 ES, as the collectors report the site's licence
  commercial: true
ja-quasi-reviews:
  credit: Quasi Japanese Reviews (Yuta Hayashibe, Megagon Labs 2023)
  terms: CC BY 4.0
  commercial: true
ja-economy-watchers:
  credit: The Economy Watchers Survey (Cabinet Office of Japan; Suzuki and Sakaji 2025)
  terms: CC BY 4.0, as the collectors state
  commercial: true
zh-asap-sample:
  credit: The samples of ASAP (Bu and others 2021; Meituan)
  terms: Apache-2.0
  commercial: true
en-sotu:
  credit: State of the Union addresses, 1934 to 2021, collected by stdlib
  terms: Works of the US government, and CC0 1.0
  commercial: true
en-gum-wikinews:
  credit: The contributors of Wikinews, as selected for GUM (Amir Zeldes)
  terms: CC BY 2.5
  commercial: true
webis-cls:
  credit: Webis-CLS-10 (Prettenhofer and Stein 2010)
  terms: No licence stated
  commercial: false
en-instruments:
  credit: Amazon product data, Musical Instruments (He and McAuley 2016)
  terms: No licence stated
  commercial: false
pt-b2w:
  credit: B2W-Reviews01 (Real, Oshiro and Mafra 2019)
  terms: CC BY-NC-SA 4.0
  commercial: false
zh-shopping:
  credit: online_shopping_10_cats, compiled by SophonPlus
  terms: No licence stated
  commercial: false
