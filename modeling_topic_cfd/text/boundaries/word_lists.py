"""Words that bear on a sentence's end in English, German, French, Spanish and Portuguese.

All are in lower case, and abbreviations lack their last full stop.
"""


def _words(words: str) -> frozenset[str]:
    return frozenset(words.split())


# Abbreviations

NEVER_LAST = _words(
    "mr mrs messrs prof vs e.g i.e eg cf viz approx appr incl excl esp "
    "z.b zb bspw bzw d.h u.a v.a z.t u.u i.d.r ggf ggfs evtl evt inkl exkl zzgl abzgl bzgl vgl sog frl lt "
    "wg einschl "
    "mme mmes mlle p.ex c.-à-d c.à.d càd "
    "sra srta sres dra p.ej ej aprox"
)
# A capital after these is mostly a name or a German noun.
BEFORE_NAMES = _words(
    "dr ms st mt sr rev capt sgt gov col sen feat bros dept ste "
    "fr fa dipl ing str tel mio mrd tsd eig allg elektr autom orig zus insb ggü versch techn dt franz ital bes "
    "urspr ehem spez tlw vll vllt ev etw zzt anm med kath amerik jap chem "
    "ud uds vd avda dpto"
)
# A capital after these starts a sentence, except in German.
AFTER_NUMBERS_OR_NAMES = _words(
    "jr inc ltd co corp ave blvd rd misc oz lb lbs ft sq qt pt pts pkg pcs tsp tbsp gal min mins max hr hrs sec yr yrs "
    "mo jan feb apr jun jul aug sep sept oct okt nov dec dez janv févr "
    "std stk sek mwst jh jhd cia ltda"
)
AFTER_LISTS = _words("etc ect usw usf")
BEFORE_NUMBERS = _words("no nos nr fig vol ch chap pp art abs abb kap bd ver ref réf mar op env pág pag núm cód cap ca")
# Ordinary words, or nothing, in the other languages.
GERMAN_ONLY = _words("mind ca gr kl gem geb jew rel")

# What tells a number or a letter from an ordinal or an initial

BEFORE_ORDINALS = _words(
    "am im vom zum zur beim ins ab bis seit nach vor als und oder der die das den dem des ein eine einem einen einer "
    "jede jeder jedes jeden jedem mein meine meinem meinen meiner sein seine seinem seinen seiner ihr ihre ihrem ihren "
    "ihrer unser unsere unserem diese dieser dieses diesem diesen"
)
AFTER_ORDINALS = _words(
    "januar februar märz april mai juni juli august september oktober november dezember mal tag woche monat jahr "
    "versuch klasse stock auflage generation jahrhundert jahrhunderts platz wahl teil staffel band album weltkrieg "
    "geburtstag wäsche"
)
BEFORE_LETTERS = _words(
    "size sizes sized petite plan vitamin type grade letter side model series usb cup "
    "größe grösse groesse gr typ taille lettre talla tamanho letra plano tipo"
)
SIZES = _words("s m l")
BEFORE_SIZES = _words("a an the to or and in usual regular ordered wear bought got")

# The first and last words of sentences

# Even in lower case, these hardly ever go on with the sentence of an abbreviation or an emoji.
SUBJECTS = _words("i it its this they the my we he she ich wir je j eu")
# These begin many sentences and are hardly ever a name or a German noun.
OPENERS = SUBJECTS | _words(
    "you our your his her their that these those there a an if but and so then however also unfortunately otherwise "
    "now when what why how would wish should could had not very highly overall after maybe too do don didn does works "
    "great love as for in all some nothing just still "
    "es er sie ihr man der die das ein eine mein meine dies diese dieser dieses wenn aber und dann leider hätte wäre "
    "würde sonst auch alles nach nur sehr jetzt da doch schade trotzdem allerdings hier im mit für was wer wie als "
    "deshalb daher ansonsten insgesamt außerdem denn bei "
    "il elle on nous c ce le les un une mais et si bref très dommage pero el muy o não mas muito"
)
# No sentence ends with these.
UNFINISHED = _words(
    "i a an the my our your their and or but if because than as of with for from at into very were had been have "
    "would could should wish when which whose "
    "der die dem den des eine einem einen einer eines mein meine meinen und oder aber wenn falls weil dass daß als "
    "sowie im vom zum zur beim von für sehr "
    "le la les un une du de au aux et ou mais si que qui dans avec pour sur par très "
    "el los las y pero con o os um uma e mas se com para em"
)
# In lower case after a pause, these go on with the sentence.
CONTINUING = _words(
    "and or but if unless because than as of with without for from at in on to by which that who then until though "
    "although except due is are was were had etc "
    "und oder aber sondern wenn falls weil dass daß als sowie damit obwohl mit ohne für von zu in im auf bis dann usw "
    "et ou mais si que qu qui car de d du à dans avec sans pour sur par en voire puis dont "
    "y pero con sin e mas se com sem para pois porque"
)
# Frequent in German, and no word of the other languages.
GERMAN = _words(
    "der das dem den und ist ich nicht ein eine einer einen einem mit für auf sich auch im zum zur von vom nach aber "
    "schon sehr hätte wäre würde habe wird sind noch nur bei beim wie zu kam gibt aus"
)
