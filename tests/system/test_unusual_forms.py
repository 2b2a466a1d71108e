"""Routes and commands in code that is long, circular or only partly known."""

from mkdocs_repoplan.system.file_routes.matchers import takes_in


def test_a_long_chain_of_subcommands_is_read(system_of):
    names = [f"job{number}" for number in range(40)]
    chain = "".join(f".command('{name}', 'Runs it')" for name in names)
    system = system_of({"marina.js": f"const {{ program }} = require('commander')\nprogram{chain}\n"})
    assert {each.name for each in system.entry_points} == {f"marina {name}" for name in names}


def test_a_description_goes_only_to_the_rake_task_that_follows_it(system_of):
    rakefile = """
        desc "Runs the tests"
        Rake::TestTask.new(:test) { |t| t.verbose = true }
        task default: :test
        desc "Moors all"
        task :moor
        desc "Left over"
    """
    system = system_of({"Rakefile": rakefile, "lib/tasks/boats.rake": "task :sail\n"})
    described = {each.name: each.description for each in system.entry_points}
    assert described == {"default": "", "moor": "Moors all", "sail": ""}


def test_a_django_view_may_come_from_a_function_that_calls_itself(system_of):
    urls = """
        from django.urls import path
        def boats(request): ...
        def wrapped(view, times):
            return wrapped(view, times - 1) if times else view
        urlpatterns = [path("boats/", wrapped(boats, 2))]
    """
    (route,) = system_of({"urls.py": urls}).entry_points
    assert (route.name, route.handler) == ("/boats/", "urls.py::boats")


def test_routers_that_are_nested_in_each_other_give_an_unknown_prefix(system_of):
    urls = """
        from django.urls import path
        from rest_framework.viewsets import ViewSet
        from rest_framework_nested.routers import NestedSimpleRouter
        class Oars(ViewSet):
            def list(self, request): ...
        one = NestedSimpleRouter(other, "boats")
        other = NestedSimpleRouter(one, "docks")
        one.register("oars", Oars)
        urlpatterns = one.urls
    """
    assert [each.name for each in system_of({"urls.py": urls}).entry_points] == ["/…/oars/"]


def test_a_carter_module_with_an_unknown_path_has_incomplete_routes(system_of):
    module = """
        using Carter;
        using Microsoft.AspNetCore.Routing;
        public class Boats : CarterModule {
            public Boats(string root) : base(root) {}
            public override void AddRoutes(IEndpointRouteBuilder app) { app.MapGet("/boats", () => 1); }
        }
    """
    system = system_of({"Boats.cs": module})
    assert [(each.name, each.complete) for each in system.entry_points] == [("/…/boats", False)]
    assert [gap.about for gap in system.gaps] == ["route"]


def test_a_matcher_is_read_unless_its_choices_multiply_to_too_many():
    assert takes_in("/(a|b)/(a|b)/(a|b)/(a|b)", "/a/b/a/b")
    many = "|".join(f"p{number}" for number in range(500))
    assert not takes_in(f"/({many})/({many})/({many})", "/p1/p2/p3")


def test_a_job_that_is_scheduled_with_other_arguments_is_another_job(system_of):
    schedule = r"""<?php
        use Illuminate\Support\Facades\Schedule;
        Schedule::job(new Run('sweep'))->daily();
        Schedule::job(new Run('bill'))->hourly();
        """
    job = "<?php class Run { function handle() {} }"
    system = system_of({"routes/console.php": schedule, "app/Jobs/Run.php": job})
    jobs = {each.name: each.schedule for each in system.entry_points}
    assert jobs == {"Run('sweep')": "daily()", "Run('bill')": "hourly()"}


def test_a_grpc_server_is_a_gap_and_a_client_is_none(system_of):
    files = {
        "go.mod": "module app\n",
        "main.go": 'package main\nimport "google.golang.org/grpc"\nfunc main() { grpc.NewServer() }\n',
        "server.js": 'import * as grpc from "@grpc/grpc-js";\nnew grpc.Server();\n',
        "client.py": 'import grpc\ngrpc.insecure_channel("bank")\n',
    }
    assert [gap.place.path for gap in system_of(files).gaps if "gRPC" in gap.reason] == [
        "main.go",
        "server.js",
    ]
