"""Everyday English for countries, languages, currencies and units, beyond the names that Babel has."""

from despachante.languages.grammar.language import NameWords
from despachante.languages.grammar.text import by_word, listed, table

NAMES = NameWords(
    locale="en",
    everyday={
        "country": table(
            US="usa u.s u.s.a united_states_of_america america", NL="holland", KR="korea republic_of_korea",
            GB="uk u.k britain great_britain england scotland wales northern_ireland", AE="uae emirates",
            CZ="czech_republic", TR="turkey", CI="ivory_coast", VA="vatican", PS="palestine", MM="burma",
            CD="democratic_republic_of_the_congo dr_congo congo", CG="republic_of_the_congo", MO="macau",
            BA="bosnia", MK="macedonia", TL="east_timor", SZ="swaziland", CV="cabo_verde",
        ),
        "language": table(zh="mandarin", fa="farsi", bn="bengali", nl="flemish", es="castilian", sl="slovene"),
        "timezone": by_word({
            "America/Los_Angeles": "pacific_time san_francisco seattle", "America/Denver": "mountain_time",
            "America/Chicago": "central_time", "America/New_York": "eastern_time boston", "Asia/Shanghai": "beijing",
            "Asia/Kolkata": "delhi new_delhi mumbai", "Europe/Berlin": "germany",
        }),
        "currency": table(
            USD="dollar dollars buck bucks american_dollar american_dollars u.s._dollar u.s._dollars", JPY="yen yens",
            GBP="pound pounds quid sterling pound_sterling pounds_sterling", CNY="yuan yuans renminbi rmb",
            KRW="won wons korean_won", BRL="reais brazilian_reais", MXN="peso pesos", INR="rupee rupees",
            CHF="franc francs", RUB="ruble rubles rouble roubles", THB="baht", ZAR="rand", PLN="zloty zlotys",
            SEK="krona kronor", ILS="shekel shekels", TRY="lira", AED="dirham dirhams",
        ),
    },
    ambiguous=listed("america korea congo georgia peso pesos franc francs rupee rupees krona dirham dirhams"),
    homonyms=listed("turkey chad jersey guinea reunion polish afar ewe won buck rand sterling"),
    dollar="USD",
    units=table(percent="percentage", fraction="ratio proportion decimal", celsius="centigrade"),
    end=r"(?![a-z@])",
    code_before=r"\b(?:country|language|lang|locale|currency|code|to|into|from|in):? ",
    code_after=r" ?(?:$|[,.;!?:)\n])| (?:to|into|and|or)\b",
)  # fmt: skip
