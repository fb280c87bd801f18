"""Words after which a full stop does not end the sentence.

Those that are also ordinary words ("no", "sat", "mar") are left out: they end sentences more often.
"""

_EVERYWHERE = "ca dr etc mr mrs prof st vs"
_BY_LANGUAGE = {
    "en": """
        adm approx apr apt assn asst atty aug ave blvd bros calif capt cf ch cmdr co col conn corp
        cpl dec dept det esp est feat feb fig fla fri ft gen gov hon hwy inc incl jan jr jul jun
        lb lbs lt ltd maj messrs mich minn misc mon ms mt nov oct oz ph.d pkwy pp pres pvt rd rep
        reps rev sen sens sep sept sgt sr ste supt tbsp tenn thu thur thurs tsp tue tues univ v vol
    """,
    "de": """
        abb abs allg apr aug bd bsp bspw bzgl bzw d dez evtl exkl feb fr geb gem ggf hr hrsg inkl
        jan jh kap max mind mio mrd nov nr okt s sept sog std str tel u usw vgl vllt z zb zzgl
    """,
    "fi": "ao eaa em ent esim huom jaa jne klo ko ks kts mm n nk ns os prof puh ts tms vrt ym yms",
    "ru": "в вв г гг д др е им к коп млн млрд напр пр проф рис руб с см ср стр т тел тыс ул",
}
# Where "3." is how "third" is written.
ORDINAL_DOT = frozenset(("cs", "da", "de", "fi", "hu", "no", "pl", "tr"))


def abbreviations(language: str) -> frozenset[str]:
    return frozenset(f"{_EVERYWHERE} {_BY_LANGUAGE.get(language, '')}".split())
