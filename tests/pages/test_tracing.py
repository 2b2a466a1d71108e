"""Which entry points and which calls are taken for a program's main work."""

from textwrap import dedent

import pytest

from mkdocs_repoplan.analysis.entry_points import StartKind
from mkdocs_repoplan.config import Settings
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.flows import flow_section
from mkdocs_repoplan.pages.model import Citation, Code
from mkdocs_repoplan.pipeline import Run
from mkdocs_repoplan.project import open_project

WORK = "    total = 0\n" * 30


def function(name, *calls):
    """A Python function that is too long to be a helper."""
    return f"def {name}():\n{WORK}" + "".join(f"    {call}\n" for call in calls)


@pytest.fixture
def context_of(make_repo):
    def gather(files, **settings):
        run = Run(open_project(make_repo(files, commit=False), Settings(**settings)))
        return PageContext(run.planned.plan, run.analysis)

    return gather


@pytest.fixture
def story(context_of):
    """Return the main flow's steps, as they read."""

    def text(piece):
        return (
            piece.label if isinstance(piece, Citation) else piece.text if isinstance(piece, Code) else piece
        )

    def tell(files):
        context = context_of(files)
        steps = flow_section(context.analysis.tracer.flows[0], context).blocks[-1].items
        return ["".join(map(text, step)).strip() for step in steps]

    return tell


def test_the_stages_of_an_operation_are_told_in_their_order_without_its_chores(story):
    stages = "".join(map(function, ("check_options", "read", "render", "write")))
    main = function("main", "check_options()", "read()", "render()", "write()")
    assert story({"press.py": stages + main}) == [
        f"main calls {stage}." for stage in ("read", "render", "write")
    ]


def test_the_chain_takes_the_call_that_always_runs(context_of):
    main = function("main", "if total:", "    run_a()", "run_b()", "if total:", "    run_c()")
    context = context_of({"app.py": "".join(function(f"run_{n}") for n in "abc") + main})
    assert [edge.target for edge in context.analysis.tracer.flows[0].edges] == ["app.py::run_b"]


@pytest.mark.parametrize(("about", "is_told"), [("A logging library.", True), ("A till for shops.", False)])
def test_a_chore_is_the_main_work_of_a_project_that_exists_for_it(story, about, is_told):
    code = "".join(map(function, ("log", "read", "write"))) + function("main", "read()", "log()", "write()")
    assert ("main calls log." in story({"README.md": f"# App\n\n{about}\n", "app.py": code})) == is_told


def test_a_step_through_a_stored_method_is_marked_as_a_guess(story):
    code = """
        class App:
            def load(self):
                self.chain = wrap(self._handle)
            def __call__(self, environ, start_response):
                return self.handle(environ)
            def handle(self, request):
                return self.chain(request)
            def _handle(self, request):
                return self.dispatch(request)
            def dispatch(self, request): ...
    """
    assert story({"app.py": dedent(code)}) == [
        "__call__ calls App.handle.",
        "load stores App._handle for later, and handle probably runs it, though no call names it.",
        "_handle calls App.dispatch.",
    ]


def test_a_call_in_an_inner_function_is_credited_to_that_one(story):
    main = function("main", "def later():", "    render()", "read()", "return later")
    assert "later, inside main, calls render." in story(
        {"app.py": function("read") + function("render") + main}
    )


def test_a_node_server_is_entered_at_its_handler_though_a_factory_makes_it(context_of):
    code = """
        function send(res) { res.end() }
        function dispatch(req, res) { send(res) }
        export function router() {
          function routeHandler(req, res) { dispatch(req, res) }
          return routeHandler
        }
    """
    entry = context_of({"router.js": dedent(code)}).analysis.tracer.flows[0].entry
    assert (entry.kind, entry.symbol.name) == (StartKind.SERVER, "routeHandler")


def test_a_c_call_goes_on_in_the_body_and_a_body_takes_nothing_from_its_header(context_of):
    files = {
        "api/vm.h": "int run(void);\n",
        "vm/vm.c": '#include "../api/vm.h"\nstatic int eval(void) { return 1; }\n'
        "int run(void) { return eval(); }\n",
        "cli/main.c": '#include "../api/vm.h"\nint main(void) { return run(); }\n',
    }
    context = context_of(files, pages=[{"slug": n, "files": [f"{n}/"]} for n in ("api", "vm", "cli")])
    assert [edge.target for edge in context.analysis.tracer.flows[0].edges] == [
        "vm/vm.c::run",
        "vm/vm.c::eval",
    ]
    assert not [pair for pair in context.crossings if pair[0].endswith("vm")]


def test_a_single_call_is_no_flow(context_of):
    assert (
        context_of({"app.py": function("render") + function("main", "render()")}).analysis.tracer.flows == []
    )
