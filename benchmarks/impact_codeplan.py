"""Counts the blocks that impact reaches in the three public Python tasks of the CodePlan paper.

    impact_codeplan.py WHISPER AUDIOCRAFT JARVIS

The arguments are clones of openai/whisper, facebookresearch/audiocraft and microsoft/JARVIS. A task starts
at its source commit with the real edit of the seed block. Each round classifies the last edit and asks what
it affects at first hand. Of the proposed blocks, those that had to change get their real edit, and no other
code does. The blocks are those of `matched.txt` and `missed.txt` in microsoft/CodePlan, which count the seed.
"""

import ast
import subprocess
import sys
import tempfile
from pathlib import Path

from mkdocs_repoplan.cache import Cache
from mkdocs_repoplan.changes.impact import Level, Version, classify, impacted_by
from mkdocs_repoplan.graph.build import build_graph
from mkdocs_repoplan.repo.inventory import take_inventory
from mkdocs_repoplan.state import State

# The source commit, the target commit, and the blocks by file with the seed first.
TASKS = {
    "whisper": (
        "255887f",
        "43940fc",
        {
            "whisper/utils.py": "SubtitlesWriter.iterate_result ResultWriter.__call__ "
            "ResultWriter.write_result WriteSRT.write_result WriteTXT.write_result WriteVTT.write_result "
            "WriteTSV.write_result WriteJSON.write_result get_writer",
            "whisper/transcribe.py": "cli",
        },
    ),
    "audiocraft": (
        "7cee852",
        "4eb194f",
        {
            "audiocraft/models/loaders.py": "load_mbd_ckpt load_diffusion_models",
            "audiocraft/models/multibanddiffusion.py": "MultiBandDiffusion.get_mbd_musicgen "
            "MultiBandDiffusion.get_mbd_24khz",
        },
    ),
    "JARVIS": (
        "f1ad4a6",
        "833d0d7",
        {
            "server/awesome_chat.py": "send_request server chitchat parse_task run_task test "
            "chat_huggingface choose_model cli response_results",
            "server/run_gradio_demo.py": "bot",
        },
    ),
}


def git(folder: Path, *arguments: str) -> str:
    return subprocess.run(["git", *arguments], cwd=folder, check=True, capture_output=True, text=True).stdout


def span(text: str, qualname: str) -> slice:
    """Find a block's lines with Python's own parser."""
    node = ast.parse(text)
    for name in qualname.split("."):
        node = next(child for child in node.body if getattr(child, "name", "") == name)
    return slice(min(each.lineno for each in (node, *node.decorator_list)) - 1, node.end_lineno)


def make_real_edit(root: Path, target: str, id: str) -> None:
    path, _, qualname = id.partition("::")
    text, real = (root / path).read_text(), git(root, "show", f"{target}:{path}")
    lines = text.split("\n")
    lines[span(text, qualname)] = real.split("\n")[span(real, qualname)]
    (root / path).write_text("\n".join(lines))


def look(root: Path) -> Version:
    inventory = take_inventory(root)
    return Version(inventory, build_graph(inventory, Cache(State(root / ".repoplan"))))


def follow(
    root: Path, target: str, needed: list[str], levels: set[Level]
) -> tuple[set[str], set[tuple[str, str]]]:
    """Return the needed blocks that are reached, and all that are proposed."""
    reached, proposed, pending = {needed[0]}, {(needed[0], "")}, [needed[0]]
    before = look(root)
    while pending:
        for id in pending:
            make_real_edit(root, target, id)
        after = look(root)
        found = [e for e in impacted_by(classify(before, after), before, after, depth=1) if e.level in levels]
        for each in found:
            # The paper's blocks are outermost functions and methods; a statement is known by its text.
            id = next((id for id in needed if each.id.startswith(f"{id}.")), each.id)
            proposed.add((id, after.text(id).split("\n")[each.start - 1] if id == each.path else ""))
        pending = [id for id in needed if (id, "") in proposed and id not in reached]
        reached.update(pending)
        before = after
    return reached, proposed


def main() -> None:
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    for clone, (name, (source, target, files)) in zip(sys.argv[1:], TASKS.items(), strict=True):
        needed = [f"{path}::{block}" for path, blocks in files.items() for block in blocks.split()]
        with tempfile.TemporaryDirectory() as scratch:
            root = Path(scratch)
            git(root, "clone", "--shared", "--no-checkout", str(Path(clone).resolve()), ".")
            for label, levels in (("any level", {*Level}), ("not potential", {Level.DIRECT, Level.INDIRECT})):
                git(root, "checkout", "--force", source, "--", "*.py")
                reached, proposed = follow(root, target, needed, levels)
                print(f"{name}, {label}: {len(reached)} of {len(needed)} reached, {len(proposed)} proposed")
                for id in sorted({*needed} - reached):
                    print(f"  missed {id}")


if __name__ == "__main__":
    main()
