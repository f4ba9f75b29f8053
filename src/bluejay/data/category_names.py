"""What dictionaries call the parts of speech. Case, accents and punctuation do not count.

The names include those of FLEx's catalog of categories (liblcm's GOLDEtic.xml), in each language
that it has.
"""

# A name that has one of these words, and none of another tag, has that tag.
WORDS = {
    "ADJ": "adjective adjectif adjetivo adjectivo adjektiv adjektiva sifat прилагательное прил "
    "形容词 형용사 صفت",
    "ADP": "adposition adposicion adpos preposition postposition prep postp post preposicion "
    "preposicao posposicion postposicion posposicao praposition preposisi edat предлог предл "
    "прилог послелог circumpos 位置词 后置词 前置词 介词 위치사 후치사 전치사 پیوست",
    "ADV": "adverb adverbe adverbio adverbia zarf наречие нареч 副词 부사 قید",
    "AUX": "auxiliary auxiliaire auxiliar hilfsverb copula cop copule copulative copulatif modal "
    "связка связ 계사",
    "CCONJ": "conjunction conj cnj conn connective connecteur coordconn correlconn coordinator "
    "coordinating conjonction conjuncion conjuncao konjunktion konjungsi baglac союз 连词 연결사 "
    "등위연결사",
    "DET": "determiner determinant determinante article art articulo artigo artikel "
    "demonstrative demonstratif demostrativo demonstrativo dem quantifier quantificateur quant "
    "определитель артикль арт квантификатор 限定词 冠词 指示代词 한정사 관사 정관사 부정관사 "
    "지시사 양화사",
    "INTJ": "interjection interj excl exclamation interjeccion interjeicao interjektion "
    "unlem междометие межд 感叹词 감탄사",
    "NOUN": "noun n nom nombre nome subst substantive substantif sustantivo substantivo "
    "substantiv nomen nomina isim существительное сущ nm nf 名词 명사 실사 اسم",
    "NUM": "numeral number cardinal cardnum ordnum distrnum multipnum partnum card numero "
    "numerale zahlwort numeralia sayi числительное числ 数词 수사 기수사 서수사 عدد",
    "PART": "particle prt ptc ptcl partic nomprt verbprt particule particula partikel частица "
    "част 小品词 助词 疑问助词 조사 의문조사 لفظ",
    "PRON": "pronoun pro proforme pronom pronombre pronome pronomen pronomina indfpro relpro zamir "
    "местоимение местоименное мест 代词 人称代词 物主代词 대명사 부정대명사 인칭대명사 강세대명사 "
    "소유대명사 재귀대명사 상호대명사 관계대명사 ضمیر",
    "PROPN": "name nprop proper propre propio proprio eigenname собственное собств "
    "专有名词 고유명사",
    "PUNCT": "punctuation punc ponctuation puntuacion pontuacao",
    "SCONJ": "subordinating subordinator subordconn subord subordonnant complementizer "
    "complementeur comp compltr subordination relativizer relativiseur adverbializer advlizer "
    "adverbialisateur подчинительный подч изъяснительный изъясн 종속연결사 보사 관계사",
    "SYM": "symbol",
    "VERB": "verb v vb vt vi vtr vintr verbe verbo verba fiil eylem глагол гл participle participe "
    "ptcp причастие прич 动词 及物动词 不及物动词 双宾语动词 동사 자동사 타동사 분사 فعل",
    "X": "",
}

# These count only as the whole name: their words mean something else in other names.
WHOLE_NAMES = {
    "ADJ": "prenoun, پیش اسم",
    "ADP": "حرف اضافه, حرف اضافه پیشین",
    "ADV": "pro-adverb, pro-adv",
    "AUX": "فعل ربطی",
    "CCONJ": "حرف ربط, حرف ربط برابری, حرف ربط جفتی",
    "DET": "pro-adjective, pro-adj, def, указательное слово, указат, опр, квантиф, وابستۀ اسمی, "
    "حرف تعریف, حرف تعریف شناخته, حرف تعریف ناشناخته, اسم اشاره, حرف اندازه",
    "INTJ": "واژۀ شگفت نما",
    "NOUN": "classifier, clf, nclf, classificateur, classificateur nominal, классификатор, сч. сл, "
    "量词, 분류사, 명사분류사, توصیف‌کننده, توصیف‌کنندۀ اسمی, nominal, имя, اسمی, subs, sus, ذاتی",
    "PART": "preverb, partic.nom, partic.verb, гл.част, پیش فعل",
    "PRON": "expletive, explétif, expl, формальное слово, 허사, تکمیل‌کننده, شکل تابع, interrog, "
    "pers, refl, recp",
    "PROPN": "n.pr, اسم خاص",
    "SCONJ": "относительный союз, отн.союз, relativis, وابستهٔ ربطی, قیدساز, حرف توصیفی, حرف نسبی",
    "VERB": "gerund, gérundif, gérondif, ger, 동명사, اسم فعل, صفت فعلی, vd, existential marker, "
    "existmrkr, marqueur existentiel, экзистенциальный маркер, نشانۀ وجودی, "
    "экзистеницальный маркер",  # as the catalog spells it
}

PENN = {
    "ADJ": "JJ JJR JJS AFX", "ADP": "IN RP", "ADV": "RB RBR RBS WRB", "AUX": "MD", "CCONJ": "CC",
    "DET": "DT PDT WDT", "INTJ": "UH", "NOUN": "NN NNS", "NUM": "CD", "PART": "POS TO",
    "PRON": "PRP PRP$ WP WP$ EX", "PROPN": "NNP NNPS", "SYM": "SYM $ #",
    "PUNCT": ". , : `` '' -LRB- -RRB- ( ) HYPH NFP", "VERB": "VB VBD VBG VBN VBP VBZ",
    "X": "FW LS ADD GW XX",
}  # fmt: skip
