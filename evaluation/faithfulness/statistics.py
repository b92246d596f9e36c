"""The statistics that a lay reader skips, and that a faithful rewrite may drop."""

import regex

_NUMBER = r"[-−‐–+]?\s?\d*[.,·]?\d+\s?%?"
_ESTIMATE = (
    r"\b(?:a?(?:RR|OR|HR)|[SW]?MD|RD|IRR|NNT[BH]?|SD|SE|IQR|(?i:(?:risk|odds|hazard|rate) ratio|relative risk"
    r"|(?:mean|risk) difference))\b"
)
_STATISTIC = regex.compile(
    rf"\b(?:CI|CrI)s?\b[^a-z]{{0,6}}\d|\d\s?%\s?(?:CI|CrI|confidence|credible)|{_ESTIMATE}[^a-z]{{0,12}}\d"
    r"|\b(?:[Pp](?:[ -]values?)?|I\s?[2²]|[Cc]hi[2²]|[tFz](?:\([\d, ]+\))?)\s?[=<>≤≥]"
    r"|(?i:\b(?:low|moderate|high)[- ‐](?:certainty|quality|confidence)(?: of(?: the)?)?(?: evidence|\W*$))"
    r"|(?i:\b(?:studies|study|trials?|RCTs?)[,;] (?:n = )?\d|\d \w+[,;] \w+ (?:studies|study|trials?|RCTs?)\b)"
)
# A group of brackets, nested three deep at most. Authors often forget to close the outer one.
_INNER = r"\((?:[^()]++|\([^()]*+\))*+\)"
_BRACKETED = regex.compile(
    rf"\s?(?:\((?:[^()]++|{_INNER})*+\)|\([^()]*+{_INNER}(?:[;,][^()]*+{_INNER})*+|\([^()]*?(?=\.?$)|\[[^\[\]]*+\])"
)
_INTERVAL = rf"\d\d\s?%\s?(?:CI|confidence interval(?: \(CI\))?)[:,]? ?(?:of |from )?{_NUMBER} ?(?:to|[-–,]) ?{_NUMBER}"
_INLINE = regex.compile(rf"[,;:] (?:{_ESTIMATE}[ =:]+{_NUMBER}[,;]? )?(?:{_INTERVAL}|[Pp] ?[=<>] ?{_NUMBER}(?<! ))")
_CITATION = regex.compile(r"\s?\[\d+(?:\s?[,–-]\s?\d+)*\](?=[.,;]|$)(?<!\b(?:in|of|on|to|is|range|interval) \[.*)")


def without_statistics(text: str) -> str:
    """Drop bracketed estimates, intervals, p-values, evidence grades and citation numbers. Other brackets stay."""
    trimmed = _BRACKETED.sub(lambda group: "" if _STATISTIC.search(group[0]) else group[0], text)
    trimmed = _CITATION.sub("", _INLINE.sub("", trimmed)).strip()
    return trimmed if regex.search(r"\p{L}", trimmed) else text
