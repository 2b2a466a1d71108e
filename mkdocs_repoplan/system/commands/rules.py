"""The `command_line` section of a rule file."""

from enum import StrEnum

from msgspec import Struct

from mkdocs_repoplan.system.code.call_site import Selector
from mkdocs_repoplan.system.code.patterns import Names


class Unnamed(StrEnum):
    """What a command is called if the code gives it no name."""

    NOTHING = "nothing"
    """It adds no word to its subcommands."""
    PROGRAM = "program"
    """It is the program itself, unless it is added to another command."""
    FUNCTION = "function"
    """After the decorated function, with dashes for underscores."""


class NameSyntax(StrEnum):
    """What follows the first word of a command's name."""

    IGNORED = "ignored"
    ARGUMENTS = "arguments"
    """`copy <source> [target]`."""
    SIGNATURE = "signature"
    """`mail:send {user} {--Q|queue=low : Help}`, as in Laravel."""


class CommandRule(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """A call or decorator that makes a command, or under `changes` one that says more about its receiver."""

    call: Names = ()
    """Outside functions or classes. A subclass of such a class counts too."""
    method: Names = ()
    """Or methods that are called on a command, which becomes the parent of one that they make."""
    name: Selector | None = None
    name_syntax: NameSyntax = NameSyntax.IGNORED
    unnamed: Unnamed = Unnamed.NOTHING
    drops_suffixes: tuple[str, ...] = ()
    """The endings of a function's name that its command does not have."""
    under_program: bool = False
    """Whether it is a subcommand of the program that makes it."""
    help: Selector | None = None
    handler: Selector | None = None
    """A decorator's handler is the function under it."""
    options: Selector | None = None
    """One option or a list of them, each made by the `call` of an option's rule."""
    parameters_are_options: bool = False
    """Whether each parameter of the decorated function is an option."""
    subcommands: Selector | None = None
    """One command or a list of them. From this position on, every argument is one. `name` renames them."""
    returns_receiver_if: Selector | None = None
    """If this argument is a text, a chain of calls goes on with the parent, and not with the new command."""
    parses: Selector | None = None
    """The words that it is given to parse. A command that has them, and no help at all, only parses data."""
    own_words: Names = ()
    """How the code writes the program's whole command line. A subcommand that parses it is the program."""


class OptionRule(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """A call that makes an option. A `keyword` also finds a later call in its chain, such as `.help("…")`."""

    call: Names = ()
    """Outside functions or classes. As a decorator, it adds the option to the command under it."""
    method: Names = ()
    """Or methods that add it to the command on which they are called."""
    long: Selector | None = None
    """A name, or a list of names, that is typed after `dashes`."""
    short: Selector | None = None
    """A letter that is typed after one dash, or further names."""
    dashes: str = "--"
    names: Selector | None = None
    """Failing those two, its names as they are typed. With none of the three, every text argument is one."""
    help: Selector | None = None
    default: Selector | None = None
    is_positional: bool = False
    """Whether a parameter that it describes is given by its position."""


class CommandClassRule(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """Classes that are commands. All that is stated must fit."""

    extends: Names = ()
    """Outside base classes."""
    named: Names = ()
    files: Names = ()
    other_files: Names = ()
    """The exceptions to `files`."""
    defines: Names = ()
    """Methods, of which it has or inherits one."""
    runs: Names
    """The method that runs: the first of these that the class has."""
    name: Names = ()
    """The field that holds the command's name. With none stated, it is named after its file."""
    name_syntax: NameSyntax = NameSyntax.IGNORED
    help: Names = ()
    """The field that holds its help."""
    decorator: CommandRule | None = None
    """A decorator that states the name and the help instead. So may `changes` in a method of `options`."""
    options: Names = ()
    """Fields that list options, and methods that add them by the `method` of an option's rule."""
    styled_help: bool = False
    """Whether its help and that of its options are coloured with tags, as in `<info>this</>`."""


class CommandLineRules(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """How a library declares commands."""

    program: Names = ()
    """Outside modules or objects that stand for the program's own command, such as Go's `flag`."""
    commands: tuple[CommandRule, ...] = ()
    changes: tuple[CommandRule, ...] = ()
    options: tuple[OptionRule, ...] = ()
    """Of those that fit a call, the first counts."""
    classes: tuple[CommandClassRule, ...] = ()
