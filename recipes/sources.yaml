# Every text that a recipe may name. `commercial` says whether the stated terms allow commercial use.
written:
  credit: Sentences that a language model wrote and labelled for this project
  terms: Apache-2.0
  commercial: true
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
