"""What time it is for the user."""

from datetime import datetime, tzinfo
from functools import cache
from zoneinfo import ZoneInfo

from babel.core import get_global


def clock(now: datetime | None, zone: tzinfo | None, locale: str) -> tuple[datetime, tuple[tzinfo, ...]]:
    """The time, and the zones where the user may be if nothing says that it is theirs.

    A machine in UTC, as most containers are, tells nothing of its users.
    """
    if now:
        return now if now.tzinfo else now.replace(tzinfo=zone) if zone else now.astimezone(), ()
    now = datetime.now().astimezone(zone)
    if zone or now.tzname() != "UTC":
        return now, ()
    return now, tuple({now.astimezone(one).utcoffset(): one for one in _zones(locale)}.values())


@cache
def _zones(locale: str) -> list[ZoneInfo]:
    language, *rest = locale.replace("-", "_").split("_")
    likely = get_global("likely_subtags")[language.lower()].rpartition("_")[2]
    zones = get_global("territory_zones")
    return [ZoneInfo(name) for name in zones.get(rest[-1].upper() if rest else likely, zones[likely])]
