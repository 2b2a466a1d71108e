"""Reads a Dockerfile into the image that one of its stages makes."""

import json
import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from mkdocs_repoplan.repo.lenient_json import without_lone_surrogates
from mkdocs_repoplan.repo.model import Inventory, folders_above, source_lines
from mkdocs_repoplan.system.model import Place
from mkdocs_repoplan.system.processes.arguments import command_of, go_package, option_value, words_of
from mkdocs_repoplan.system.processes.launch import CopiedPath, RunContext, repository_path
from mkdocs_repoplan.system.processes.placeholders import expand

_HEREDOC = re.compile(r"(?<!<)<<-?[\"']?([A-Za-z_]\w*)")
_GO_BUILD = re.compile(
    r"(?:\bcd\s+(?P<folder>\S+)\s*&&[^&;]*)?\bgo\s+(?:build|install)\b(?P<arguments>[^&;|\n]*)"
)


@dataclass(frozen=True)
class ImageStage:
    """The state of an image after some instructions."""

    base: str
    """The image from outside the file that it starts from."""
    place: Place | None
    """The lines of the stage, or of an earlier one that it builds on if that states the command."""
    context: RunContext
    entrypoint: str = ""
    default_command: str = ""
    ignores_arguments: bool = False
    """True after an `ENTRYPOINT` in shell form."""
    ports: tuple[str, ...] = ()

    def command(self, entrypoint: str | None = None, arguments: str | None = None) -> str | None:
        """Return what a container runs. As in Docker, another entry point also discards `CMD`."""
        if entrypoint is not None:
            return f"{entrypoint} {arguments or ''}".strip() or None
        if self.ignores_arguments:
            return self.entrypoint
        return f"{self.entrypoint} {arguments or self.default_command}".strip() or None


NO_IMAGE = ImageStage("", None, RunContext(None, is_container=True))
"""Stands for an image that the repository does not build."""


@dataclass(frozen=True)
class _Instruction:
    name: str
    text: str
    place: Place

    @property
    def words(self) -> list[str]:
        """The arguments, from the JSON form or the shell form, without options such as `--chown=app`."""
        rest = re.sub(r"^(?:--\S+\s+)*", "", self.text)
        listed = _json_words(rest)
        return words_of(rest) if listed is None else listed


class Dockerfiles:
    """The images that a repository can build."""

    def __init__(self, inventory: Inventory) -> None:
        self._inventory = inventory

    def image(self, path: str, folder: str | None = None, target: str = "") -> ImageStage | None:
        """Return the stage `target`, or the last. `folder` is the build's context, where that is stated."""
        instructions = list(_instructions(source_lines(self._inventory, path), path))
        if folder is None:
            folder = self._likely_context(path, instructions)
        arguments, sections = _split_at_stages(instructions)
        stages: dict[str, ImageStage] = {}
        stage = None
        for number, section in enumerate(sections):
            base, *names = expand(" ".join(section[0].words), arguments).split() or [""]
            stage = start = stages.get(base.lower()) or ImageStage(
                base, None, RunContext(folder, is_container=True)
            )
            if any(each.name == "ENTRYPOINT" for each in section):
                stage = replace(stage, default_command="")  # As in Docker, an inherited `CMD` is discarded.
            for instruction in section[1:]:
                stage = self._after(instruction, stage, stages, arguments)
            if not start.command() or stage.command() != start.command():
                stage = replace(stage, place=section[0].place.through(section[-1].place))
            # `COPY --from` names a stage by its number, or by what follows `AS`.
            stages |= {name.lower(): stage for name in [str(number), *names[1:]]}
        return stages.get(target.lower(), stage)

    @cached_property
    def _paths(self) -> set[str]:
        """Every file and folder."""
        files = self._inventory.files
        return {*files, *(folder for path in files for folder in folders_above(path))}

    def _likely_context(self, path: str, instructions: list[_Instruction]) -> str:
        """Return the folder around a Dockerfile in which most of what it copies exists.

        Where that does not tell, as with `COPY . .`, it is the nearest with a manifest.
        """
        copies = [step for step in instructions if step.name in ("COPY", "ADD") and "--from" not in step.text]
        sources = [source for copy in copies for source in copy.words[:-1]]
        projects = {posixpath.dirname(manifest.path) for manifest in self._inventory.manifests}

        def fit(folder: str) -> tuple[int, bool]:
            found = [repository_path(folder, source) in self._paths for source in sources]
            return sum(found), folder in projects

        return max(folders_above(path), key=fit)

    def _after(
        self,
        instruction: _Instruction,
        stage: ImageStage,
        stages: dict[str, ImageStage],
        arguments: dict[str, str],
    ) -> ImageStage:
        """Return a stage with one more instruction applied."""
        context = stage.context
        variables = {**arguments, **context.variables}
        expanded = replace(instruction, text=expand(instruction.text, variables))
        listed = _json_words(instruction.text)
        command = instruction.text if listed is None else command_of(listed)
        match instruction.name:
            case "ENTRYPOINT":
                return replace(stage, entrypoint=command, ignores_arguments=listed is None)
            case "CMD":
                return replace(stage, default_command=command)
            case "EXPOSE":
                return replace(stage, ports=tuple(dict.fromkeys([*stage.ports, *expanded.words])))
            case "WORKDIR":
                context = context.within(expanded.text.strip('"'))
            case "ENV" | "ARG":
                context = replace(
                    context, variables={**context.variables, **_assignments(instruction, variables)}
                )
            case "COPY" | "ADD":
                context = _with_copies(context, expanded, stages)
            case "RUN":
                context = replace(
                    context, go_packages={**context.go_packages, **self._go_builds(context, expanded)}
                )
        return replace(stage, context=context)

    def _go_builds(self, context: RunContext, run: _Instruction) -> dict[str, str]:
        """Return the folder of each package that a step builds with an output's name, by that name."""
        packages = {}
        for build in _GO_BUILD.finditer(run.text):
            words = words_of(build["arguments"])
            origins = context.within(build["folder"] or ".").origins(go_package(words))
            folder = next((o for o in origins if o == "." or o in self._paths), None)
            if folder and (output := option_value(words, "-o")):
                packages[posixpath.basename(output)] = repository_path(folder, ".")
        return packages


def _split_at_stages(instructions: list[_Instruction]) -> tuple[dict[str, str], list[list[_Instruction]]]:
    """Return the arguments that stand before the first `FROM`, and the instructions of each stage."""
    arguments: dict[str, str] = {}
    sections: list[list[_Instruction]] = []
    for instruction in instructions:
        if instruction.name == "FROM" and instruction.words:
            sections.append([instruction])
        elif sections:
            sections[-1].append(instruction)
        else:
            arguments |= _assignments(instruction, arguments)
    return arguments, sections


def _with_copies(context: RunContext, copy: _Instruction, stages: dict[str, ImageStage]) -> RunContext:
    """Return a context after `COPY`. Each source is noted both as a file and as a folder."""
    option = re.search(r"--from=(\S+)", copy.text)
    stage = stages.get(option[1].lower()) if option else None
    if len(copy.words) < 2 or (option and not stage):
        return context
    *sources, target = copy.words
    target = context.absolute(target)
    copies = list(context.copies)
    packages = dict(stage.context.go_packages) if stage else {}
    for source in sources:
        name = posixpath.basename(source)
        origin = posixpath.join("/", source) if stage else repository_path(context.folder or "", source)
        copies.append(CopiedPath(target, origin, stage.context if stage else None))
        if name not in ("", "."):
            copies.append(replace(copies[-1], target=posixpath.join(target, name)))
        if name in packages:
            packages[posixpath.basename(target)] = packages[name]
    return replace(context, copies=tuple(copies), go_packages={**context.go_packages, **packages})


def _instructions(lines: list[str], path: str) -> Iterator[_Instruction]:
    """Yield the instructions, with continued lines joined. A here-document is a part of its instruction."""
    parts: list[str] = []
    start, terminator = 1, ""
    for number, line in enumerate(map(str.strip, lines), 1):
        if not line or line.startswith("#"):
            continue
        start = start if parts else number
        parts.append(f"\n{line}" if terminator else line.removesuffix("\\"))
        if terminator:
            terminator = "" if line == terminator else terminator
        elif heredoc := _HEREDOC.search(line):
            terminator = heredoc[1] if heredoc[1] in map(str.strip, lines[number:]) else ""
        if not terminator and not line.endswith("\\"):
            name, *text = " ".join(part.strip(" ") for part in parts).split(None, 1)
            yield _Instruction(name.upper(), "".join(text), Place(path, start, number))
            parts = []


def _assignments(instruction: _Instruction, variables: dict[str, str]) -> dict[str, str]:
    """Return what `ENV A=1 B=2`, `ENV A 1` or `ARG A=1` sets."""
    words = words_of(instruction.text)
    if instruction.name == "ENV" and words and "=" not in words[0]:
        return {words[0]: expand(" ".join(words[1:]), variables)}
    pairs = (word.split("=", 1) for word in words if "=" in word)
    return {name: expand(value, variables) for name, value in pairs}


def _json_words(text: str) -> list[str] | None:
    """Return the words of an instruction in JSON form, and None for one in shell form."""
    if not re.match(r'\[\s*["\]]', text):
        return None
    try:
        return [str(word) for word in json.loads(without_lone_surrogates(text))]
    except (ValueError, RecursionError):
        return None
