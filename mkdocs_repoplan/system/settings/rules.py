"""The `settings` section of a rule file."""

from enum import StrEnum

from msgspec import Struct

from mkdocs_repoplan.system.code.call_site import Selector
from mkdocs_repoplan.system.code.patterns import Names


class SettingReadRule(Struct, frozen=True, forbid_unknown_fields=True):
    """A way to read one setting by its name."""

    call: Names = ()
    """Functions or annotations, as in `getenv("PORT")`."""
    item: Names = ()
    """Mappings, as in `ENV["PORT"]`. In JavaScript, `env.PORT` counts too."""
    name: Selector = Selector(argument=0)
    usual_name: str = ""
    """The name that is read if the call gives none."""
    prefix: str | Selector = ""
    """What stands before the name: a text, or an argument to which `separator` is added."""
    default: Selector | None = None
    not_default: Names = ()
    """Patterns for code that another overload has in the place of the default, such as `*.class`."""
    description: Selector | None = None
    required: bool = False
    """Whether it fails if the setting is missing and there is no default."""
    required_by: Names = ()
    """Methods that make it fail when they are called on its result."""
    only_tests: bool = False
    """Whether it gives only whether the setting is there, and not its value."""
    built_in: Names = ()
    """Names that the framework fills in itself, and that no operator sets."""
    capitals: bool = False
    """Whether only names in capitals count, as others are keys that the program makes up itself."""
    placeholders: bool = False
    """Whether `name` is a text with placeholders such as `${server.port:80}`."""


class FieldNaming(StrEnum):
    """How the name of a field such as `maxSize` becomes that of a setting."""

    AS_WRITTEN = "as-written"
    UPPER = "upper"
    """`MAXSIZE`."""
    KEBAB = "kebab"
    """`max-size`."""
    TAGGED = "tagged"
    """A field counts only if a tag names it."""


class FieldTags(Struct, frozen=True, forbid_unknown_fields=True):
    """The keys of a Go field's tag. An option after the name, as in `env:"A,required"`, counts as a key."""

    name: Names = ()
    default: Names = ()
    required: Names = ()
    description: Names = ()
    prefix: Names = ()
    """Of the fields of a nested struct."""
    split_words: Names = ()
    """Makes `MAX_SIZE` of `MaxSize`."""
    ignored: Names = ()
    name_is_whole: bool = False
    """Whether a name in a tag goes without any prefix."""
    tags_choose: bool = False
    """Whether, in a struct where tags name some fields, the others are taken to be filled by code."""


class SettingClassRule(Struct, frozen=True, forbid_unknown_fields=True):
    """A call or annotation by which a library fills the fields of a class with settings."""

    call: Names
    target: Selector | None = None
    """The object that is filled. Without it, the class is the type argument, or what is annotated."""
    section: Selector | None = None
    """The section that it is filled from, if that is not the receiver. The rule then needs one."""
    prefix: Selector | None = None
    prefix_call: Names = ()
    """Or a call whose first argument is the prefix, among those that make the arguments, at any depth.

    A name that a map among them spells out is no setting, as the program supplies it.
    """
    usual_prefix: str = ""
    """The prefix if the call gives none."""
    naming: FieldNaming = FieldNaming.AS_WRITTEN
    tags: FieldTags = FieldTags()
    default_annotation: Names = ()
    """An annotation whose argument is a field's default."""


class SettingSchemaRule(Struct, frozen=True, forbid_unknown_fields=True):
    """A call that checks the environment against a schema, which maps each name to its validator."""

    call: Names
    schema: tuple[Selector, ...] = ()
    """Without it, the schema is the receiver, or the call's own keywords."""
    input: Selector | None = None
    """If given, the rule applies only where this argument is one of the `environments`."""
    default: Names = ()
    """The method or option of a validator that gives the default. So does the second item of a pair."""
    description: Names = ()
    optional: Names = ()
    """Methods that let the setting be missing."""
    required: Names = ()
    """Methods that demand it. Without any, all are demanded that have no default and are not `optional`."""


class AutomaticVariables(Struct, frozen=True, forbid_unknown_fields=True):
    """The calls by which a library also takes each key, such as `dock.port`, from a variable in capitals."""

    call: Names
    prefix: Names = ()
    """Its argument and an underscore stand before each variable."""
    replacer: Names = ()
    """Its argument is made from pairs of an old and a new text, which turn a key into a variable."""


class VariableProvider(Struct, frozen=True, forbid_unknown_fields=True):
    """A call that loads the variables with a prefix, and is given a function that turns each into a key."""

    call: Names
    prefix: Selector
    to_key: Selector


class DataStores(Struct, frozen=True, forbid_unknown_fields=True):
    """Tells an object that only parses data, such as a request's body, from one that holds settings."""

    load: Names
    """The method that fills the object from its first argument."""
    source: Names
    """What that argument is in every such call."""


class InlinedValues(Struct, frozen=True, forbid_unknown_fields=True):
    """A map in a bundler's configuration, whose keys the code reads as if they were variables."""

    files: Names
    key: str


class SettingRules(Struct, frozen=True, forbid_unknown_fields=True):
    """How a framework or library reads settings."""

    reads: tuple[SettingReadRule, ...] = ()
    imported: Names = ()
    """Modules from which each imported name is a setting."""
    environments: Names = ()
    """Functions and mappings that give the whole environment."""
    conversions: Names = ()
    """The last names of functions and methods that leave a missing value missing, such as `parseInt`.

    In Ruby, `&.to_i` stands for a method that does so only after the safe navigation operator.
    """
    fallbacks: Names = ()
    """The last names of functions and methods whose last argument stands in for a missing value."""
    sections: Names = ()
    """The last names of methods that give the settings under a prefix, which is their argument."""
    roots: Names = ()
    """Objects that hold all settings, and of which sections are taken."""
    separator: str = ""
    """What stands between a prefix, or the name of a nested class's field, and the rest of a name."""
    inlined: InlinedValues | None = None
    automatic: AutomaticVariables | None = None
    provider: VariableProvider | None = None
    data_stores: DataStores | None = None
    classes: tuple[SettingClassRule, ...] = ()
    schemas: tuple[SettingSchemaRule, ...] = ()
    files: Names = ()
    """YAML, JSON or `.properties` files whose keys are settings. A `*` in the file's name is a profile."""
