"""Makes one setting of all readings of a name, and keeps the defaults of secrets out of it."""

import re
from collections.abc import Iterable

from mkdocs_repoplan.repo.secrets import MASK, mask_formats
from mkdocs_repoplan.repo.secrets.assignments import is_secret_value
from mkdocs_repoplan.repo.secrets.names import Suspicion, suspicion_of, words_of
from mkdocs_repoplan.system.model import Setting, SettingRead
from mkdocs_repoplan.system.settings.property_files import property_key
from mkdocs_repoplan.system.settings.readings import Authority, Reading

MAX_DEFAULT_LENGTH = 300
"""Longer code is better read where it stands."""
_PRODUCTION_PROFILES = ("prod", "production", "Production")


def _name_key(name: str) -> str:
    """Return what the spellings of one setting share. A property ignores case and dashes, a variable not."""
    return property_key(name) if "." in name or ":" in name else name


def merge_readings(readings: Iterable[Reading]) -> list[Setting]:
    """Return one setting for each name. A reading of an alias counts for the setting that has it."""
    ordered = sorted(dict.fromkeys(readings), key=lambda r: (r.authority, bool(r.condition), r.place, r.name))
    declared = {_name_key(each.name) for each in ordered if each.authority is Authority.DECLARATION}
    main_names = {alias: each.name for each in ordered for alias in each.aliases if alias not in declared}
    groups: dict[str, list[Reading]] = {}
    for reading in ordered:
        groups.setdefault(_name_key(main_names.get(reading.name, reading.name)), []).append(reading)
    return [_merged(group) for group in groups.values()]


def _merged(readings: list[Reading]) -> Setting:
    deciding = _deciding(readings)
    requiring = _requiring(readings)
    # A place outside any function says that the whole program needs it.
    main = deciding or (requiring if requiring and not requiring.is_in_function else readings[0])
    names = list(dict.fromkeys(name for each in readings for name in (each.name, *each.aliases)))
    described = next((each for each in readings if each.description), None)
    others = (
        _other_read(each, names)
        for each in readings
        if (each.place != main.place or (deciding is None and each.default))
        and (each.authority is not Authority.MENTION or each.profile)
    )
    stated = deciding.default if deciding else None
    default = _shown_default(names, stated)
    return Setting(
        readings[0].name,
        main.place,
        default=default,
        hides_default=default is None and bool(stated and stated.strip()),
        required=requiring is not None,
        description=described.description if described else "",
        description_place=described.place if described else None,
        aliases=tuple(dict.fromkeys(alias for each in readings for alias in each.aliases)),
        other_reads=tuple(dict.fromkeys(others)),
        owner=next((each.owner for each in readings if each.owner), ""),
        reader=next((each.reader for each in (main, *readings) if each.reader), None),
    )


def _other_read(reading: Reading, names: list[str]) -> SettingRead:
    default = _shown_default(names, reading.default)
    is_hidden = default is None and bool((reading.default or "").strip())
    return SettingRead(reading.place, default, reading.condition, reading.reader, is_hidden)


def _deciding(readings: list[Reading]) -> Reading | None:
    """Return the reading that has the real default, unless there is none or those that count disagree."""
    is_read_by_program = readings[0].authority < Authority.DEPLOYMENT
    last = Authority.CODE if is_read_by_program else Authority.DEPLOYMENT
    profiles = [each for each in readings if each.profile]
    is_set_by_file = readings[0].authority is Authority.PROPERTY_FILE
    if not is_set_by_file and any(each.profile in _PRODUCTION_PROFILES for each in profiles):
        # A deployed program never falls back on what its code says. Several profiles may agree, though.
        names, values = {each.profile for each in profiles}, {each.default for each in profiles}
        return profiles[0] if len(names) > 1 and len(values) == 1 and all(values) else None
    for authority in (each for each in Authority if each <= last):
        peers = [each for each in readings if each.authority is authority]
        counting = [each for each in peers if not each.condition] or peers
        stating = [each for each in counting if each.default]
        if stating:
            return stating[0] if len({each.default for each in stating}) == 1 else None
    return None


def _requiring(readings: list[Reading]) -> Reading | None:
    """Return a read that has no condition and fails without the setting, unless something gives it a value.

    One outside any function, as in a Prisma schema, always runs and comes first. One inside a function does
    not count if other code goes on without the setting, which then only turns a feature on.
    """
    authority = min(each.authority for each in readings)
    counting = [each for each in readings if each.authority <= max(authority, Authority.CODE)]
    if any(each.default is not None for each in counting):
        return None
    if any(each.authority is Authority.MENTION and each.default is not None for each in readings):
        return None
    # A lenient read in the same function is likely to be the check that guards the other.
    lenient = {each.reader for each in counting if not each.required and each.reader}
    failing = [each for each in counting if each.required and not each.condition]
    unguarded = [each for each in failing if each.reader not in lenient]
    if any(each.is_optional for each in counting):
        unguarded = [each for each in unguarded if not each.is_in_function]
    return min(unguarded, key=lambda each: each.is_in_function, default=None)


def _shown_default(names: list[str], default: str | None) -> str | None:
    """Return a default on one line, or None if it is empty or a secret under any of a setting's names.

    The source is masked already. But a name can be far from its default there, or come from a constant.
    """
    value = re.sub(r"(?<!\s)\s*?[\r\n]\s*", " ", default or "")
    if not value.strip() or value == MASK or len(value) > MAX_DEFAULT_LENGTH:
        return None
    if value not in ("true", "false") and any(map(_holds_password, names)):
        return None
    quoted = re.findall(r"""["'`]([^"'`]+)["'`]""", value)
    if any(is_secret_value(" ".join(names), each) for each in (value, *quoted)):
        return None
    return mask_formats(value)


def _holds_password(name: str) -> bool:
    return suspicion_of(name) is Suspicion.PASSWORD or words_of(name)[-1:] == ["pass"]
