"""Gives each credit a scheme that has its role. Without one, Media RSS takes the role for one of the EBU's."""

from msgspec.structs import replace

from ...model.video import Credit

# The EBU's role codes, as the W3C feed validator accepts them.
_EBU = frozenset(
    """actor, adaptor, anchor person, animal trainer, animator, announcer, armourer, art director, artist,
    artist/performer, assistant camera, assistant chief lighting technician, assistant director, assistant producer,
    assistant visual editor, author, broadcast assistant, broadcast journalist, camera operator, carpenter, casting,
    causeur, chief lighting technician, choir, choreographer, clapper loader, commentary or commentator,
    commissioning broadcaster, composer, computer programmer, conductor, consultant, continuity checker, correspondent,
    costume designer, dancer, dialogue coach, director, director of photography, distribution company, draughtsman,
    dresser, dubber, editor, editor/producer, ensemble, executive producer, expert, fight director, floor manager,
    focus puller, foley artist, foley editor, foley mixer, graphic assistant, graphic designer, greensman, grip,
    hairdresser, illustrator, interviewed guest, interviewer, key character, key grip, key talents, leadman, librettist,
    lighting director, lighting technician, location manager, lyricist, make up artist, manufacturer, matte artist,
    music arranger, music group, musician, news reader, orchestra, participant, performer, photographer, post, producer,
    production assistant, production company, production department, production manager, production secretary,
    programme production researcher, programme proposal, property manager, publishing company, puppeteer,
    pyrotechnician, reporter, rigger, runner, scenario, scenic operative, script supervisor, second assistant camera,
    second assistant director, second unit director, set designer, set dresser, sign language, singer, sound designer,
    sound mixer, sound recordist, special effects, stunts, subtitles, technical director, term, translation,
    transportation manager, treatment, treatment proposal, treatment/programme proposal, vision mixer, visual editor,
    visual effects, wardrobe, witness""".replace("\n   ", "").split(", ")
)
_ROLES = {None: _EBU, "urn:ebu": _EBU, "urn:yvs": frozenset({"uploader", "owner"})}
# schema.org has a property for some roles, and its roleName takes any text.
_SCHEMA_ORG = "https://schema.org/"
_ANY_ROLE = "https://schema.org/roleName"
_SCHEMES = {"publisher": _SCHEMA_ORG, "contributor": _SCHEMA_ORG, "creator": _SCHEMA_ORG, "owner": "urn:yvs"}


def with_scheme(credit: Credit) -> Credit:
    """Return the credit with a scheme that has its role."""
    roles = _ROLES.get(credit.scheme)
    if not credit.role or roles is None or credit.role in roles:
        return credit
    return replace(credit, scheme=None if credit.role in _EBU else _SCHEMES.get(credit.role, _ANY_ROLE))


def as_stated(credit: Credit) -> Credit:
    """Return the credit without the scheme that `with_scheme` would give it anyway."""
    if credit.scheme is None:
        return credit
    bare = replace(credit, scheme=None)
    return bare if with_scheme(bare) == credit else credit
