"""The words that mail clients put around replies and forwards, in many languages."""

import re
from enum import Enum, auto


class Field(Enum):
    FROM = auto()
    TO = auto()
    CC = auto()
    DATE = auto()
    SUBJECT = auto()
    REPLY_TO = auto()
    OTHER = auto()


_LABELS = {
    Field.FROM: (
        "From|Von|De|Da|Van|Fra|Från|Frá|Od|Nadawca|Šalje|Lähettäjä|Feladó|De la|Expéditeur|Expeditor|"
        "Mittente|Remetente|Afzender|Kimden|Gönderen|От|От кого|Отправитель|Від|Від кого|Відправник|Από|"
        "Dari|Từ|מאת|من|Saatja|Expeditorul|จาก|差出人|送信元|送信者|发件人|寄件者|寄件人|보낸 사람|"
        "보낸사람"
    ),
    Field.TO: (
        "To|An|À|A|Para|Pour|Aan|Til|Till|Do|Adresat|Komu|Pro|Prima|Vastaanottaja|Címzett|Către|"
        "Destinatar|Destinatarul|Pre|Saaja|Destinataire|Kime|Alıcı|Кому|Προς|Kepada|Đến|אל|إلى|ถึง|宛先|"
        "送信先|收件人|收件者|받는 사람|받는사람"
    ),
    Field.CC: (
        "Cc|CC|Bcc|Kopie|Kopie \\(CC\\)|Kopia|Kopi|Kopio|Kópia|Copia|Cópia|Copie|Copie à|DW|Dw|Másolat|"
        "Másolatot kap|Bilgi|Копия|Копія|Κοιν|抄送|副本|참조"
    ),
    Field.DATE: (
        "Date|Sent|Datum|Gesendet|Envoyé|Envoyé le|Fecha|Enviado|Enviado el|Enviada|Enviada em|Enviadas|"
        "Data|Dată|Dátum|Inviato|Verzonden|Dato|Sendt|Skickat|Wysłano|Wysłane|Odesláno|Odoslané|Poslano|"
        "Päivämäärä|Päiväys|Lähetetty|Elküldve|Trimis|Tarih|Gönderilen|Gönderildi|Дата|Отправлено|"
        "Надіслано|Kuupäev|Відправлено|Ημερομηνία|Tanggal|נשלח|日付|日時|送信日時|日期|发送时间|时间|"
        "寄件日期|날짜|보낸 날짜"
    ),
    Field.SUBJECT: (
        "Subject|Betreff|Objet|Sujet|Asunto|Assunto|Oggetto|Onderwerp|Emne|Ämne|Temat|Předmět|Predmet|"
        "Naslov|Teema|Aihe|Tárgy|Subiect|Subiectul|Konu|Тема|Θέμα|Subjek|Chủ đề|נושא|الموضوع|เรื่อง|件名|"
        "主题|主旨|제목"
    ),
    Field.REPLY_TO: (
        "Reply-To|Reply To|Antwort an|Répondre à|Responder a|Responder A|Rispondi a|Antwoord aan|Svar til|"
        "Svara till|Odpowiedź-do|Odpověď na|Odpovedať-Pre|Odgovori na|Vastaus|Válaszcím|Răspuns către|"
        "Yanıt Adresi|Ответ-Кому|Кому відповісти|返信先"
    ),
    Field.OTHER: "Importance|Priority|Attachments|Organization|Organisation|Message-ID|Wichtigkeit",
}
FIELD_BY_LABEL = {
    label.replace("\\", "").casefold(): field
    for field, labels in _LABELS.items()
    for label in labels.split("|")
}
LABEL_IN_A_LINE = re.compile(f"({'|'.join(_LABELS.values())}) ?[:：]")

FORWARD_MARKER = re.compile(
    r"forwarded (?:message|e?-?mail)|forwarded by|weitergeleitete|"
    r"mail transféré|"
    r"message (?:réexpédié|transféré|transmis)|przesłana dalej|ileti başlangıcı|iletilmiş|перенаправлене|"
    r"mensaje reenviado|messaggio inoltrato|mensagem (?:re)?encaminhada|doorgestuurd bericht|videresendt|"
    r"vidarebefordrat|välitetty viesti|edelleenlähetetty|przekaz[ay]|přeposlan|preposlan|proslijeđen|"
    r"továbbított|redirecționat|iletilen (?:ileti|mesaj)|пересылаемо|пересланно|"
    r"переадресованно|перенаправленно|"
    r"переслан[еи]|пересилається|προωθημένο|転送|转发|轉寄|전달된",
    re.IGNORECASE,
)
ORIGINAL_MARKER = re.compile(
    r"original (?:message|e?-?mail)|reply message|ursprüngliche nachricht|"
    r"original-?nachricht|message d.origine|"
    r"mensaje original|messaggio originale|mensagem original|oorspronkelijk bericht|origineel bericht|"
    r"oprindelig meddelelse|opprinnelig melding|ursprungligt meddelande|alkuperäinen viesti|"
    r"wiadomość oryginalna|původní (?:zpráva|e-mail)|исходное сообщение|元のメッセージ|原始邮件|원본 메시지",
    re.IGNORECASE,
)
WROTE = re.compile(
    r"\b(?:wrote|writes|schrieb|a écrit|escribió|escreveu|ha scritto|schreef|geschreven|skrev|kirjoitti|"
    r"napisał|napisala?|napisao|napsal|napísal|pisze|írta|a scris|yazdı|написала?|написав|пише|пишет|έγραψε|"
    r"menulis|đã viết|כתב|كتب)\b|写道|寫道|書きました|のメール|작성",
    re.IGNORECASE,
)

_FORWARD_PREFIXES = (
    r"fwd?|forward|wg|tr|rv|enc|i|vl|vb|pd|doorst|fs|ilt|videresend|redir\.?|továbbítás|"
    r"пересл|πρθ|転送|转发|轉寄|전달"
)
_REPLY_PREFIXES = "re|aw|sv|antw|odp|res|r|rif|ynt|vá|отв|ответ|απ|回复|答复|回覆|返信|답장|회신"
_TAGS = r"\s*+(?:\[[^\]:]{1,30}\]\s*+){0,3}"
_COLON = r"(?:\[\d{1,3}\])? ?[:：]\s*+"
FORWARD_PREFIX = re.compile(rf"{_TAGS}\[?(?:{_FORWARD_PREFIXES}|vs){_COLON}", re.IGNORECASE)
REPLY_PREFIX = re.compile(rf"{_TAGS}(?:{_REPLY_PREFIXES}){_COLON}", re.IGNORECASE)

CLIENT_ADVERT = re.compile(
    r"(?:sent (?:from|via|with|using)|get outlook for|von meinem|gesendet (?:von|mit)|envoyé (?:de|depuis)|"
    r"enviado (?:desde|do|de)|inviato da|verzonden (?:vanaf|met)|verstuurd vanaf|skickat från|sendt fra|"
    r"wysłane z|отправлено с)\b.{0,25}?"
    r"\b(?:iphone|ipad|ios|android|blackberry|galaxy|samsung|(?:smart)?phone|mobile|tablet|outlook|"
    r"yahoo mail|proton ?mail|superhuman|spark|mail for windows|gmail)\b"
    r"(?:[ ,.-]{1,3}(?:for|on|an|device|smartphone|secure|email|gesendet|android|ios|iphone|mobile)\b){0,4}"
    r"[.!]?(?: ?<\S{1,200}>)?",
    re.IGNORECASE,
)
