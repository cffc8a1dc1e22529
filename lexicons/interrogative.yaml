# Topic-phrase paper, §3.5 (7). The paraphrase rules start from these classes.
description: Question words, where they ask. いつか, 何も and どうしても don't.
not-right: (:use indefinite)
classes:
  why:
    description: Asks for a reason.
    entries:
      - {text: [なぜ, 何故], not-right: (:surf "なら")}
      - {text: [なにゆえ, 何ゆえ, なにゆえに, 何故に]}
      - text: どうして
        not-right: (:text ("いる" "いた" "います" "いました" "いく" "おく" "いいか" "いいのか" "ほしい" "欲しい" "あげる"))
      - text: [なんで, 何で]
        not-left: (:right (:pos "助動詞"))  # the な of 好きなんで
        not-right: (:or (:lemma ("有る" "御座る" "決まる")) (:text ("できて" "出来て" "は")))
    examples:
      - 【なぜ】空は青いのか。
      - 【どうして】泣くの。
    counter-examples:
      - なぜか眠い。
      - 海が好きなんで行きます。
      - どうしても行きたい。
  how:
    description: Asks for a manner or a means.
    entries: [どう, どのように, どんなふうに, どんな風に, どういうふうに, どういう風に, どう云う風に, どのようにして,
              どうやって, いかに, 如何に, いかにして, 如何にして, いかが, 如何]
    # Before a subsidiary verb, as in どうやっている, the question word is どう and やる is the main verb.
    # After a destination, いく and くる are main verbs themselves.
    not-right: >-
      (:or (:text ("しても" "やら" "せ" "にか" "にも" "こう" "しようも" "いたしまして"))
           (:seq (:left (:surf "て"))
                 (:org ("いる" "おる" "おく" "いただく" "いただける" "いらっしゃる" "まいる" "参る" "しまう" "ます")))
           (:seq (:left (:surf "て")) (:not-left (:surf ("へ" "まで" "に" "から")) (:surf "は" ?) (:surf "どう") (:any) (:any))
                 (:org ("いく" "いける" "くる"))))
    examples:
      - 駅へは【どう】行きますか。
    counter-examples:
      - どうもありがとう。
      - どうしても行きたい。
  what:
    description: Asks for a thing.
    entries:
      - {surf: [何, なに, なん], pos: 代名詞}
    not-right: (:text ("でも" "とか" "とも" "となく" "より" "しろ" "だか" "といっても" "と言っても" "ら"))
    examples:
      - 【何】を食べますか。
    counter-examples:
      - 何も食べない。
      - 何でも食べる。
  what-kind:
    description: Asks for a kind.
    entries: [どんな, どのような, どういう, どう云う, どういった, いかなる, 如何なる]
    examples:
      - 【どんな】本が好きですか。
  which:
    description: Asks for a choice.
    entries: [どれ, どの, どちら, どっち]
    not-right: (:text "かと") (:lemma "言う")
    examples:
      - 【どちら】が安いですか。
    counter-examples:
      - どれも高い。
  when:
    description: Asks for a time.
    entries: [いつ, 何時, いつ頃, いつごろ]
    examples:
      - 【いつ】始まりますか。
    counter-examples:
      - いつか行きたい。
      - いつまでも待つ。
  where:
    description: Asks for a place.
    entries: [どこ, 何処]
    examples:
      - 【どこ】で買えますか。
    counter-examples:
      - どこにでもある。
  who:
    description: Asks for a person.
    entries: [誰, だれ, どなた]
    examples:
      - 【誰】が決めたのか。
    counter-examples:
      - 誰でも入れる。
  how-much:
    description: Asks for an amount or a degree.
    entries: [どれくらい, どれぐらい, どのくらい, どのぐらい, どの位, どれほど, どれだけ, どの程度, いくら, いくつ]
    examples:
      - 【どれくらい】かかりますか。
    counter-examples:
      - いくらでもある。
  how-many:
    description: Asks for a number.
    entries: [何人, 何回, 何度, 何個, 何年, 何日, 何歳, 何時間, 何種類]
    examples:
      - 【何人】来ますか。
    counter-examples:
      - 何度も来た。
  whether:
    description: Asks yes or no, inside a sentence.
    entries: [かどうか, か否か, かいなか]
    examples:
      - 行く【かどうか】を決める。
