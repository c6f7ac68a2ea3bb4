"""How mail servers and auto-responders word things."""

import re


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


DAEMON = _any_of(
    r"\bm(?:ail(?:er)?)?[-_. ]?daemon\b",
    r"\bmail delivery (?:sub)?system\b|\bmail delivery service\b|\binternet mail delivery\b",
)
POSTMASTER = _any_of(r"(?:^|[<\"' ])post[-_.]?master(?:@|>|\"|$| <)")
BOUNCE_SUBJECT = _any_of(
    r"^\W{0,3}(?:undeliver(?:able|ed)|returned (?:e?mail|message)|failure notice|"
    r"non[- ]?delivery|unknown user)",
    r"\bdelivery (?:status|notification|failure|failed|has failed|error|problems?|report|delayed)\b",
    r"\b(?:mail|message) (?:system error|failure|error|delivery|rejected|not delivered|could not be)",
    r"could not (?:send|deliver|be delivered)|permanent (?:delivery )?(?:error|failure)|error sending your",
    r"unzustellbar|non remis|non recapitabile|no se puede entregar|onbestelbaar|não (?:é possível )?entreg",
    r"не доставлено|недоставленное|配信不能|配信できません|送信エラー|メールエラー|エラー通知|退信",
)
FAILURE = _any_of(
    r"(?:could ?n[o']t|can ?not|was ?n[o']t|has not|not) (?:be |been )?(?:delivered|reached)",
    r"(?:unable|failed|not able|wasn't able) to (?:deliver|send|process)|did not reach the following",
    r"delivery (?:to [^.]{1,60} )?(?:has )?failed|permanent (?:fatal )?(?:error|failure)|undeliverable",
    r"user unknown|unknown user|no such (?:user|recipient|mailbox)|mailbox (?:is )?(?:full|unavailable)",
    r"(?:address|recipient|user) (?:was )?(?:not found|rejected)|invalid (?:user|recipient)|over quota",
    r"you are not (?:a )?member|duplicated message-id|mail loop",
    r"送信できませんでした|配信できません|届きませんでした|見つかりません|送信に失敗|お届けできません",
    r"nicht zugestellt|n'a pas pu être (?:remis|distribué)|не может быть доставлено",
)
SERVER_TALK = _any_of(
    r"\b[45]\d\d[ -]#?[45]\.\d{1,3}\.\d{1,3}\b|\b55\d[ :-].{0,40}(?:user|mailbox|recipient|@)|\brcpt to:",
    r"\b(?:final-recipient|diagnostic-code|reporting-mta|received: from|return-path: <|message-id: <)",
    r"following (?:address|recipient)|次のあて先|以下の宛先",
)
SERVER_OPENING = _any_of(
    r"created automatically by (?:the )?mail delivery|non-delivery report|\"(?:notification|event)Type\" ?:",
    r"(?:your|the following|the) (?:message|e?-?mail)(?: below)? (?:could not|couldn't|cannot) be delivered",
)
PERSONAL_VOICE = _any_of(r"^(?:hi|hello|hey|dear)\b", r"\b(?:I|I['’]m|my)\b")
FORM_ANSWER = re.compile(r"^\W{0,3}(?:your )?e-?mail(?: address)?\W{0,3}:", re.IGNORECASE | re.MULTILINE)
NOT_A_FAILURE = _any_of(
    r"\"(?:notification|event)Type\" ?: ?\"(?:Delivery|Complaint)",
    r"\(delay\)|delivery (?:is |has been )?delayed|delayed (?:mail|message|\d)|"
    r"warning: (?:message|could not)",
    r"(?:only a|just a|this is a) warning|warning (?:message )?only|not (?:need|have) to re-?send",
    r"will (?:keep|continue) (?:trying|to try)|will retry|successfully delivered|was delivered to",
)
REPORT_SUBJECT = _any_of(
    r"report domain: \S+ submitter:|complaint about message from \d",
    r"(?:read receipt|return receipt(?: \(displayed\))?|delivery receipt|lesebestätigung) ?[:-]",
)
AUTO_REPLY_SUBJECT = _any_of(
    r"\W{0,3}(?:auto(?:matic|mated)?[-_ ]?(?:reply|response|answer)|out of (?:the )?office auto-?reply|"
    r"automatische antwort|abwesenheitsnotiz|réponse automatique|respuesta automática|risposta automatica|"
    r"resposta automática|automatisch antwoord|automatiskt? svar|autosvar|automaattinen vastaus|"
    r"odpowiedź automatyczna|automatická odpověď|автоматический ответ|автоответ|自動応答|自動返信|自动回复|"
    r"자동 회신) ?(?:[:：\])】-]|re:|$)",
)
ABSENCE_SUBJECT = _any_of(
    r"\W{0,3}(?:re: ?)?(?:out of (?:the )?office|ooo\b|away (?:from|until)|"
    r"on (?:vacation|holiday|leave)|auto:)",
)
ABSENCE = _any_of(
    r"\bI(?: am|['’]m| will be|['’]ll be) (?:currently |now )?(?:out of (?:the )?office|away\b|"
    r"on (?:\w+ )?(?:vacation|holiday|leave))",
    r"limited access to (?:my )?e-?mail|this is an auto(?:matic|mated)[- ](?:reply|response)",
)
