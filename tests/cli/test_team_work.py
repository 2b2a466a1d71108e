"""The committed state in a team: real branches, plain `git merge`, and contributors with no model."""

import json
import re
import shutil
import subprocess

import pytest

NAMES = ["billing/invoice", "billing/tax", "stock/order", "stock/shelf"]
PLAN = ".repoplan/plan.json"
MODEL_PAGES = [
    {"slug": "money", "title": "Money", "purpose": "Takes money.", "files": ["billing/"]},
    {"slug": "goods", "title": "Goods", "purpose": "Keeps goods.", "files": ["stock/"]},
]


def function(name):
    return f"def {name}(amount):\n    return amount\n"


class Team:
    """A repository whose state is committed, and the commands that its contributors run."""

    def __init__(self, root, repoplan, git, server):
        self.root, self.server = root, server
        self._repoplan, self._git = repoplan, git
        self.pages = MODEL_PAGES
        server.answer = self._answer

    def _answer(self, request):
        if request.name == "plan":
            mandatory = dict.fromkeys(["overview", "installation", "architecture"], "About Bluebird.")
            return {"mandatory": mandatory, "pages": self.pages}
        names = re.findall(r"`(.+?)`", " ".join(request.evidence.values()))
        return request.prose(f"It turns on `{names[0]}`." if names else "It is a shop.")

    def git(self, *arguments):
        return self._git(self.root, *arguments)

    def run(self, line, *, model=False, status=0):
        flags = ["--llm-model", "stand-in", "--llm-base-url", self.server.url] if model else []
        result = self._repoplan(self.root, *line.split(), *flags)
        assert result.exit_code == status, result.output
        return result

    def write(self, files):
        for path, text in files.items():
            (self.root / path).parent.mkdir(parents=True, exist_ok=True)
            (self.root / path).unlink() if text is None else (self.root / path).write_text(text)
        self.git("add", "-A")

    def commit(self):
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", "Work")

    def merge(self, ours, theirs, line, *options, model=False):
        """Make each change on a branch, run a command there, merge the two, and forget the cache."""
        self.commit()
        for branch, files in (("theirs", theirs), ("ours", ours)):
            self.git("switch", "-qc", branch, "main")
            self.write(files)
            self.run(line, model=model)
            self.commit()
        shutil.rmtree(self.root / ".repoplan/cache")
        self.server.requests.clear()
        self.git("merge", "--no-edit", *options, "theirs")

    def read(self, path=PLAN):
        return (self.root / path).read_text()

    def homes(self):
        return {path: page["slug"] for page in json.loads(self.read())["pages"] for path in page["files"]}

    def text_in(self, folder):
        """Return the names and the text of all files in a folder, but for the cache."""
        files = [f for f in (self.root / folder).rglob("*") if f.is_file() and "cache" not in f.parts]
        return "\n".join(
            f"{f.relative_to(self.root)}\n{f.read_text(errors='replace')}" for f in files
        ).lower()

    def claimed_names(self):
        """Return what the claims on the built site are about."""
        return set(re.findall(r"turns on \W+(\w+)`", self.text_in("../site")))


@pytest.fixture
def team(make_repo, repoplan, git, model_server):
    files = {f"{name}.py": function(name.partition("/")[2]) for name in NAMES}
    files |= {"README.md": "# Shop\n", "mkdocs.yml": "site_name: Shop\nplugins: [repoplan]\n"}
    files |= {"docs/index.md": "[Tax](code:billing/tax.py::tax), [order](code:stock/order.py::order)\n"}
    return Team(make_repo(files), repoplan, git, model_server)


with_each_planner = pytest.mark.parametrize("model", [False, True], ids=["heuristic", "model"])
CHANGES = {
    "additions": ({"billing/vat.py": function("vat")}, {"stock/bin.py": function("bin")}),
    "removals": ({"billing/tax.py": None}, {"stock/order.py": None}),
    "renames": (
        {"billing/tax.py": None, "billing/vat.py": function("tax")},
        {"stock/order.py": None, "stock/buy.py": function("order")},
    ),
    "a new page": (
        {"mail/send.py": function("send"), "mail/read.py": function("read")},
        {"stock/z.py": "z = 1\n"},
    ),
}


@with_each_planner
@pytest.mark.parametrize("change", CHANGES)
def test_branches_that_touch_different_pages_merge_into_a_current_plan(team, model, change):
    team.run("plan", model=model)
    team.pages = [{"slug": "mail", "title": "Mail", "files": ["mail/"]}]
    team.merge(*CHANGES[change], "plan", model=model)
    team.run("plan --check")
    team.run("plan", model=model)
    assert (team.git("status", "--porcelain"), team.server.requests) == ("", [])
    team.write({"billing/later.py": function("later")})
    team.run("plan", model=model)
    assert "billing/later.py" in team.homes()


def test_two_new_pages_of_a_model_merge(team):
    team.run("plan", model=True)
    team.pages = [{"slug": slug, "title": slug, "files": [f"{slug}.py"]} for slug in ("mail", "web")]
    team.merge({"mail.py": function("mail")}, {"web.py": function("web")}, "plan", model=True)
    team.run("plan --check")
    assert (team.homes()["mail.py"], team.homes()["web.py"]) == ("mail", "web")


def package(name):
    return {f"{name}/{module}.py": function(f"{name}_{module}") for module in "ab"}


@with_each_planner
def test_two_new_pages_that_are_read_side_by_side_merge(team, model):
    team.run("plan", model=model)
    team.pages = [{"slug": slug, "title": slug.title(), "files": [f"{slug}/"]} for slug in ("tax", "user")]
    team.merge(package("tax"), package("user"), "plan", model=model)
    team.run("plan --check")
    pages = json.loads(team.run("plan --json", model=model).stdout)["pages"]
    assert [page["title"] for page in pages[-2:]] == ["Tax", "User"]
    assert (team.git("status", "--porcelain"), team.server.requests) == ("", [])
    team.write({"tax/later.py": function("later")})
    team.run("plan", model=model)
    assert team.homes()["tax/later.py"] == team.homes()["tax/a.py"]


def test_a_new_page_merges_with_the_removal_of_the_page_before_it(team):
    team.write({"CHANGELOG.md": "# Changes\n", **package("audit")})
    team.run("plan")
    team.merge(package("tax"), {"stock/order.py": None, "stock/shelf.py": None}, "plan")
    team.run("plan --check")
    pages = json.loads(team.run("plan --json").stdout)["pages"]
    assert [page["title"] for page in pages[-2:]] == ["Tax", "Changelog"]


def test_new_links_that_sort_side_by_side_merge(team):
    team.run("check --accept")
    ours, theirs = {"docs/a.md": "[A](code:stock/shelf.py)\n"}, {"docs/b.md": "[B](code:shelf)\n"}
    team.merge(ours, theirs, "check --accept")
    team.run("check")
    assert "stock/shelf.py" in json.loads(team.read(".repoplan/accepted.json"))["code"]


SAME_PAGE = {"stock/x.py": function("x")}, {"stock/y.py": function("y")}


@with_each_planner
@pytest.mark.parametrize("side", ["ours", "theirs"])
def test_keeping_either_side_of_a_conflict_is_no_hand_edit(team, model, side):
    team.run("plan", model=model)
    team.merge(*SAME_PAGE, "plan", f"-X{side}", model=model)
    team.run("plan", model=model)
    assert team.homes()["stock/x.py"] == team.homes()["stock/y.py"]
    team.run("plan --check")


@with_each_planner
def test_a_conflict_is_left_alone_and_keeping_both_files_is_no_hand_edit(team, model):
    team.run("plan", model=model)
    with pytest.raises(subprocess.CalledProcessError):
        team.merge(*SAME_PAGE, "plan", model=model)
    conflicted = team.read()
    assert "Keep either side" in team.run("plan", model=model).stderr
    assert (team.read(), team.server.requests) == (conflicted, [])
    ours = re.sub(r"(?s)<{7}[^\n]*\n(.*?)={7}.*?>{7}[^\n]*\n", r"\1", conflicted)
    team.write({PLAN: ours.replace('"stock/x.py"', '"stock/x.py", "stock/y.py"')})
    team.run("plan --check")
    team.run("plan")
    team.write({"stock/y.py": None})
    team.run("plan", model=model)
    assert "stock/y.py" not in team.homes()


@with_each_planner
def test_private_functions_comments_and_layout_leave_the_state_alone(team, model):
    team.run("write" if model else "plan", model=model)
    team.run("check --accept")
    team.commit()
    helpers = "".join(function(f"_helper_{n}") for n in range(40))
    team.write({"stock/order.py": f"def order(\n  amount,\n):\n  # As it is.\n  return amount\n{helpers}"})
    team.server.requests.clear()
    team.run("check")
    team.run("plan --check")
    team.run("write" if model else "build", model=model)
    team.run("check --accept")
    assert (team.git("status", "--porcelain", ".repoplan"), team.server.requests) == ("", [])


def changed(name):
    return {f"{name}.py": function(name.partition("/")[2]).replace("return", "return 2 *")}


@pytest.mark.parametrize("line", ["write", "check --accept"])
def test_prose_that_was_rewritten_or_accepted_on_two_branches_merges(team, line):
    team.write({"docs/index.md": "# Shop\n"})
    team.run("write", model=True)
    team.run("check --accept")
    team.merge(changed("billing/tax"), changed("stock/order"), line, model=line == "write")
    team.run("check")
    team.run("write", model=True)
    assert (team.git("status", "--porcelain"), team.server.requests) == ("", [])


@pytest.mark.parametrize(
    "theirs", [changed("stock/order"), {"docs/new.md": "[Shelf](code:stock/shelf.py::shelf)\n"}]
)
@pytest.mark.parametrize(
    "ours", [changed("billing/tax"), {"docs/bill.md": "[Bill](code:billing/invoice.py)\n"}]
)
def test_links_that_were_accepted_on_two_branches_merge(team, ours, theirs):
    team.run("check --accept")
    team.merge(ours, theirs, "check --accept")
    team.run("check")


def test_stale_prose_can_be_accepted_with_no_model_and_is_then_watched_again(team):
    team.run("write", model=True)
    team.server.requests.clear()
    team.write(changed("billing/invoice"))
    assert "run `repoplan check --accept`" in team.run("check", status=1).stdout
    assert "Accepted the prose of page money" in team.run("check --accept").stderr
    team.run("write", model=True)
    assert not team.server.requests
    team.write({"billing/invoice.py": function("invoice")})
    team.run("check", status=1)


def test_prose_about_code_that_is_gone_cannot_be_accepted(team):
    team.run("write", model=True)
    before = team.read(".repoplan/prose/money/page.json")
    team.write(
        {"billing/invoice.py": function("bill"), "billing/tax.py": function("levy"), "docs/index.md": ""}
    )
    assert "edit or remove that claim" in team.run("check --accept", status=1).stdout
    assert team.read(".repoplan/prose/money/page.json") == before


def exclude(team, more=""):
    config = f"site_name: Shop\nplugins:\n- repoplan: {{exclude: [billing/bluebird.py]{more}}}\n"
    team.write({"mkdocs.yml": config})


def untrack(team):
    team.git("rm", "-qf", "--cached", "billing/bluebird.py")


def ignore(team):
    untrack(team)
    team.write({".gitignore": "bluebird.py\n"})


@pytest.fixture
def secretive(team):
    """A model has planned and explained billing/bluebird.py, and named two pages after it."""
    team.write({"billing/bluebird.py": function("bluebird")})
    words = {"title": "Bluebird", "purpose": "Runs Bluebird."}
    team.pages = [
        {"slug": "all-bluebird", "files": [], **words, "title": "All of Bluebird"},
        {"slug": "bluebird", "files": ["billing/"], "parent": "all-bluebird", **words},
        {**MODEL_PAGES[1], "parent": "all-bluebird"},
    ]
    team.run("write", model=True)
    team.commit()
    shutil.rmtree(team.root / ".repoplan/cache")
    team.server.requests.clear()
    assert "`bluebird`" in team.text_in(".repoplan/prose")
    return team


@pytest.mark.parametrize(
    ("keep_back", "model"), [(exclude, False), (exclude, True), (untrack, False), (ignore, False)]
)
def test_nothing_that_a_model_wrote_outlives_the_file_that_it_came_from(secretive, keep_back, model):
    keep_back(secretive)
    secretive.run("build -d ../site", model=model)
    secretive.run("export ../export")
    for folder in ("../site", "../export", ".repoplan"):
        assert "bluebird" not in secretive.text_in(folder), folder
    assert "bluebird" not in "".join(request.prompt for request in secretive.server.requests).lower()
    assert (secretive.homes()["stock/order.py"], secretive.homes()["billing/tax.py"]) == (
        "goods",
        "component-billing",
    )
    assert "it turns on `order`" in secretive.text_in(".repoplan/prose/goods")
    secretive.run("plan --check")
    secretive.run("check")


def test_prose_that_only_names_code_which_is_kept_back_is_withdrawn(team):
    team.write({"billing/bluebird.py": function("bluebird")})
    team.run("plan", model=True)
    team.server.answer = lambda request: request.prose("It serves bluebird.")
    team.run("write", model=True)
    assert "bluebird" in team.text_in(".repoplan/prose/goods")
    exclude(team)
    team.run("build -d ../site")
    assert "bluebird" not in team.text_in(".repoplan")


@pytest.mark.parametrize("keep_back", [exclude, ignore])
@pytest.mark.parametrize("name", ["Bluebird", "takeovers"])
@pytest.mark.parametrize("key", ["slug", "title", "purpose"])
def test_another_page_loses_only_the_words_that_name_what_is_kept_back(team, keep_back, name, key):
    team.write({"billing/bluebird.py": function("price_takeover")})
    goods = MODEL_PAGES[1] | {"purpose": "Keeps goods for billing."}
    team.pages = [MODEL_PAGES[0], goods | {key: f"for-{name.lower()}" if key == "slug" else f"For {name}"}]
    team.run("plan", model=True)
    keep_back(team)
    page = json.loads(team.run("plan --json").stdout)["pages"][-1]
    assert [other for other in ("slug", "title", "purpose") if page[other] != goods[other]] == [key]
    assert name.lower() not in team.text_in(".repoplan")
    team.run("plan --check")


@pytest.mark.parametrize("plan_first", [False, True])
def test_prose_that_names_a_kept_back_file_in_plain_words_is_withdrawn(team, plan_first):
    team.write({"billing/bluebird.py": function("bluebird")})
    team.run("plan", model=True)
    team.server.answer = lambda request: request.prose("It serves the Bluebird deal.")
    team.run("write", model=True)
    assert "bluebird" in team.text_in(".repoplan/prose/goods")
    exclude(team)
    if plan_first:
        team.run("plan")
    team.run("build -d ../site")
    assert "bluebird" not in team.text_in(".repoplan") + team.text_in("../site")


def test_a_plan_that_may_not_be_rewritten_is_cleaned_in_memory(secretive):
    secretive.write({PLAN: (edited := secretive.read().replace('"All of Bluebird"', '"My section"'))})
    exclude(secretive)
    shown = secretive.run("plan --json").stdout
    assert ("bluebird" in shown.lower(), "My section" in shown, secretive.read()) == (False, True, edited)


def test_a_hidden_page_stays_hidden_when_it_loses_a_file(secretive):
    exclude(secretive, ", hide: [bluebird]")
    pages = json.loads(secretive.run("plan --json").stdout)["pages"]
    assert not [page for page in pages if page["parent"] and "billing/tax.py" in page["files"]]


def test_a_heuristic_slug_does_not_outlive_the_file_that_it_came_from(team):
    team.write({"bluebird/score.py": function("score"), "bluebird/send.py": function("send")})
    team.run("plan")
    team.git("mv", "bluebird/send.py", "send.py")
    assert team.homes()["bluebird/send.py"] == "component-bluebird"
    team.write({"mkdocs.yml": "site_name: Shop\nplugins:\n- repoplan: {exclude: [bluebird/]}\n"})
    team.run("plan")
    assert "bluebird" not in team.read().lower()


def move(team, old="billing/bluebird.py", new="vault/deal.py"):
    (team.root / new).parent.mkdir(exist_ok=True)
    (team.root / old).rename(team.root / new)


def exclude_vault(team):
    team.write({"mkdocs.yml": "site_name: Shop\nplugins:\n- repoplan: {exclude: [vault/]}\n"})


def move_and_exclude(team):
    move(team)
    exclude_vault(team)


def move_and_ignore(team):
    move(team)
    team.write({".gitignore": "vault/\n"})
    team.commit()


def move_and_untrack(team):
    move(team)
    team.git("add", "-u")


def move_twice_and_rewrite(team):
    """Only the history ties the file to its first path, and it is not even on disk."""
    move(team, new="billing/plan.py")
    team.commit()
    team.write({"billing/plan.py": "RATE = 3\n"})
    team.commit()
    move(team, old="billing/plan.py")
    team.commit()
    team.write({"vault/deal.py": None, ".gitignore": "vault/\n"})
    team.commit()


def clone(team, *options):
    team.commit()
    team.git("clone", "-q", *options, team.root.as_uri(), "../clone")
    team.root = team.root.parent / "clone"


def move_and_clone_without_history(team):
    move_and_exclude(team)
    clone(team, "--depth=1")


def move_and_clone_without_old_content(team):
    move_and_exclude(team)
    team.write({"vault/deal.py": function("bluebird") + "RATE = 3\n"})
    team.git("config", "uploadpack.allowFilter", "true")
    clone(team, "--filter=blob:none")


def ignore_and_clone(team):
    ignore(team)
    clone(team)


@pytest.mark.parametrize(
    "keep_back",
    [
        move_and_exclude,
        move_and_ignore,
        move_and_untrack,
        move_twice_and_rewrite,
        move_and_clone_without_history,
        move_and_clone_without_old_content,
        ignore_and_clone,
    ],
)
def test_a_file_is_followed_to_where_it_is_kept_back(secretive, keep_back):
    keep_back(secretive)
    secretive.run("build -d ../site")
    assert "bluebird" not in secretive.text_in("../site") + secretive.text_in(".repoplan")
    assert "it turns on `order`" in secretive.text_in(".repoplan/prose/goods")
    secretive.run("plan --check")


@pytest.mark.parametrize("keep_back", [exclude_vault, lambda team: team.write({".gitignore": "vault/\n"})])
def test_a_guide_is_followed_to_where_it_is_kept_back(team, keep_back):
    team.write({"docs/deal.md": "# Bluebird\n\nWe buy a rival.\n"})
    team.pages = [MODEL_PAGES[0], MODEL_PAGES[1] | {"title": "Goods of Bluebird"}]
    team.run("plan", model=True)
    team.commit()
    move(team, "docs/deal.md", "vault/notes.md")
    keep_back(team)
    assert "bluebird" not in team.run("plan --json").stdout.lower() + team.read().lower()


def test_a_cached_build_notices_that_a_deleted_file_is_kept_back_after_all(secretive):
    secretive.write({"billing/bluebird.py": None, ".gitignore": "vault/\n"})
    for _ in range(2):
        secretive.run("build -d ../site")
    secretive.write({"vault/deal.py": function("bluebird")})
    secretive.run("build -d ../site")
    assert "bluebird" not in secretive.text_in("../site")


def test_a_deleted_file_is_not_taken_for_a_look_alike_or_a_built_copy(secretive):
    shutil.copytree(secretive.root / "billing", secretive.root / "build/lib/billing")
    secretive.write({".gitignore": "build/\n", "billing/bluebird.py": None, "vault/fee.py": function("fee")})
    exclude_vault(secretive)
    secretive.run("build -d ../site")
    assert secretive.git("status", "--porcelain", ".repoplan") == ""
    # Another checkout may have the file in a folder that git ignores.
    assert "bluebird" not in secretive.claimed_names()
    assert "bluebird.py::bluebird is gone" in secretive.run("check", status=1).stdout


def test_a_move_that_is_not_staged_yet_shows_nothing_and_loses_nothing(secretive):
    move(secretive)
    assert "`git add`" in secretive.run("build -d ../site", model=True).stderr
    assert "bluebird" not in secretive.text_in("../site")
    assert (secretive.git("status", "--porcelain", ".repoplan"), secretive.server.requests) == ("", [])
    secretive.git("add", "-A")
    secretive.run("build -d ../site")
    assert "bluebird" in secretive.claimed_names()


def delete_unstaged(team):
    (team.root / "stock/order.py").unlink()


def check_out_sparsely(team):
    team.git("sparse-checkout", "set", ".repoplan", "billing", "docs")


def leave_submodule_empty(team):
    team.git("rm", "-rq", "stock")
    (team.root / "stock").mkdir()
    team.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},stock")


@pytest.mark.parametrize("take_away", [delete_unstaged, check_out_sparsely, leave_submodule_empty])
def test_what_was_paid_for_waits_for_files_that_are_merely_absent(team, take_away):
    team.write({"docs/index.md": "# Shop\n"})
    team.run("write", model=True)
    team.commit()
    assert "turns on `order`" in team.text_in(".repoplan/prose/goods")
    team.server.requests.clear()
    take_away(team)
    team.run("build -d ../site", model=True)
    assert (team.git("status", "--porcelain", ".repoplan"), team.server.requests) == ("", [])
    assert team.claimed_names() == {"invoice"}
