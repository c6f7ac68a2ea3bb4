"""The ways in which episode titles and notes name people. Each pattern captures `names`."""

import re

WORD = r"[A-ZÀ-ÞĀ-ŽА-Я](?:\.(?:[A-Z]\.)*|[^\W\d_]*+(?>(?:(?:-|['’](?!s\b))[^\W\d_]++)*))(?!\w)"
HONORIFIC = r"(?:(?:Dr|Prof|Mr|Mrs|Ms|Rev)\.? |(?:Doc|Professor|Doctor|Sir|Dame|Chef|Senator) )"
SPEAKS = (
    r"(?:talk|chat|speak|explain|share|join|return|tell|describe|reveal|recount|interview|sit)s?"
    r"|discuss(?:es)?|is back"
)
_PARTICLE = r"(?:van|von|der|den|de|del|della|di|da|du|dos|la|le|bin|al|ten|ter)"
_LINKING_WORDS = "on|and|with|about|of|from|in|at|is|the|part|guests?|hosts?|this|today|we|i|our"
NAME_WORD = rf"(?!(?i:{SPEAKS}|{_LINKING_WORDS})\b(?!['’-])){WORD}"
NAME = rf"{HONORIFIC}?{NAME_WORD}(?>(?: (?:{_PARTICLE} ){{0,2}}{NAME_WORD}){{0,4}})"
_AND = r"(?:and|And|[&+/]|und|et)"
_NAMES = rf"(?<![\w'’-])(?P<names>{NAME}(?:(?:, {NAME}){{0,4}}(?:,? {_AND} {NAME}){{1,3}})?)(?!['’]s\b)"
_JOB = (
    r"(?:(?i:(?:co-?)?(?:found|engine|research|own|writ|teach|design|develop|manag|lead|farm|bak|lawy|report|produc|"
    r"lectur|offic|partn|programm|sing|train)e?er|(?:auth|direct|profess|edit|doct|invest|creat|educat|act|"
    r"advis|invent)or|\w{3,}(?:ist|ian|eur)|consultant|architect|coach|chef|nurse|\w*medic|midwife|surgeon|star)"
    r"|CEO|CTO)"
)
_EMPLOYER = rf"(?:{NAME}['’]s )?"
# In "Saltmarsh author Mina Okoro", the name is what follows the job.
_WORK = rf"(?:[\"“‘']?{NAME}[\"”’']? (?:[a-z-]+ )??{_JOB} )?"
_DESCRIPTION = rf"{_EMPLOYER}{_WORK}(?:(?!about |on |to |the |a |an )[a-z][a-z-]+,? ){{0,4}}?"
_ASIDE = rf"(?:, [^.\n]{{1,120}}?,| (?:of|from) {NAME}| \([^()]{{1,60}}\))?"
_BREAK = r"(?: [-–—|] |: |\|)"

TITLE_ANNOUNCES = re.compile(
    rf"(?i:\b(?:feat\.?|ft\.?|featuring|guests?:|(?:special|with) guests?|(?:interview|conversation) with)) "
    rf"{_DESCRIPTION}{_NAMES}"
)
TITLE_SPEAKER = re.compile(rf"(?:^|{_BREAK}){_EMPLOYER}{_NAMES}{_ASIDE} (?i:on|about|{SPEAKS})\b")
TITLE_WITH = re.compile(rf"(?i:\b(?:with |w/ ?|mit |avec )){_DESCRIPTION}{_NAMES}")
TITLE_PART = re.compile(rf"(?:^|{_BREAK}){_NAMES}(?=$|{_BREAK}|, | \(| (?:&|and) (?i:his|her|their|the)\b)")

NOTES_LABEL = re.compile(
    rf"(?:\bGuests?: ?|(?i:\bguests?(?: today| this week)? (?:is|are)) {_DESCRIPTION}){_NAMES}"
)
NOTES_INTERVIEWED = re.compile(
    r"(?i:\b(?:(?:talk|speak|chat)(?:s|ed|ing)?|spoke|s[ia]ts? down|conversation|interview|episode|"
    rf"catch(?:es)? up) (?:with|to)|\binterviews?|\bjoined by|\bwelcomes?(?: back)?) {_DESCRIPTION}{_NAMES}"
)
NOTES_SPEAKER = re.compile(rf"{_NAMES}{_ASIDE} (?:{SPEAKS})\b")
NOTES_PROFESSION = re.compile(
    rf"{_NAMES}(?: is|,| was| are) (?:an? |the )?(?:[\w-]+,? ){{0,3}}?"
    rf"(?:{_JOB}s?|(?i:head|chief|president|chair|vp)(?= [a-zA-Z]+ ))\b"
)
NOTES_SUBJECT = re.compile(
    rf"\A{_NAMES}{_ASIDE} (?:is|was|has|[a-z]+(?:ed|s)|spent|ran|led|built|wrote|grew|left)\b"
    r"[^.\n]*+\.?[^.\n]{0,80}?\b(?i:s?he|his|her)\b"
)
NOTES_INTERVIEWER = re.compile(rf"{_NAMES} (?:interviews|welcomes|is joined by|asks)\b")
NOTES_HOST = re.compile(rf"(?i:\bhost(?:s|ed by)?[,:]?) {_NAMES}")

NUMBERING = re.compile(
    r"^(?:[^:|]{0,30}?\b(?:episode|ep\.?|folge|show|no\.) ?#?\d+|s\d+ ?e\d+|[#e]\d+|"
    r"(?:[a-z]{2,5} ?)?\d+(?= ?[-–—:|.]))[-–—:|. ]*",
    re.IGNORECASE,
)


def split_names(names: str) -> list[str]:
    return re.split(rf",? {_AND} |, ", names)
