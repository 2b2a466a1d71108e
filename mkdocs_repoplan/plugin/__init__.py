"""The MkDocs plugin: plans in `on_config`, adds pages in `on_files`, and never writes to docs/.

This module only says at which of MkDocs' events each step happens, and with what priority beside other
plugins (higher runs first). The steps are in `build`, and those that Sphinx shares in `site.build`.

mkdocs-static-i18n builds each further language from within `on_post_build` of the first. So builds can
nest, and all events but the planning come once for each language.
"""

from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from jinja2 import Environment
from mkdocs.config.base import ConfigErrors, ConfigWarnings
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import BasePlugin, CombinedEvent, event_priority
from mkdocs.structure.files import Files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page
from msgspec import structs
from pathspec import GitIgnoreSpec

from mkdocs_repoplan.config import KEEPING_BACK, parse_settings
from mkdocs_repoplan.errors import SettingsError
from mkdocs_repoplan.llm import with_environment
from mkdocs_repoplan.pipeline import Run
from mkdocs_repoplan.plugin.build import MkDocsBuild
from mkdocs_repoplan.plugin.dirty import expire_citing_pages, remove_last_wiki
from mkdocs_repoplan.plugin.frames import Frames
from mkdocs_repoplan.plugin.generated import GeneratedFiles
from mkdocs_repoplan.plugin.logs import log, reported
from mkdocs_repoplan.plugin.navigation import add_to_navigation, name_pages, restore_items
from mkdocs_repoplan.plugin.search import copy_index_as_script, searches_from_disk
from mkdocs_repoplan.plugin.stand_in import STAND_IN, add_stand_in
from mkdocs_repoplan.plugin.theme_files import skip_hidden_folders
from mkdocs_repoplan.plugin.translations import Translations
from mkdocs_repoplan.project import Project, open_project
from mkdocs_repoplan.repo.model import Scope
from mkdocs_repoplan.repo.site_config.mkdocs_file import read_mkdocs_file
from mkdocs_repoplan.repo.site_config.unpublished import left_out_by_mkdocs
from mkdocs_repoplan.site.assets import Digests
from mkdocs_repoplan.site.compiled_templates import CompiledTemplates
from mkdocs_repoplan.site.links import SCRIPT, STYLESHEET, WORKER

if TYPE_CHECKING:
    from mkdocs.livereload import LiveReloadServer

    from mkdocs_repoplan.plugin.server import ServerSession


class RepoplanPlugin(BasePlugin):  # type: ignore[type-arg, no-untyped-call]
    """Adds a wiki of the repository to a MkDocs site."""

    project: Project | None = None
    """Set by our own commands, which configure the whole site, in place of the plugin's options."""
    run: Run
    """The stages of the current build, from `on_config` on."""
    summary = ""
    """One line about the last build."""
    last_site: Digests = MappingProxyType({})
    """Set before a build to the files of a site that this one will be merged into."""
    source_files: Digests
    """The source pages and previews of the last build. It has not written those that `last_site` has."""
    _server: "ServerSession | None" = None
    _theme: CompiledTemplates | None = None
    _frames: Frames | None = None

    def __init__(self) -> None:
        self._cleanup = ExitStack()
        self._unfinished: list[MkDocsBuild] = []
        """The wiki of each build under way. A plugin may build further languages at the end of the first."""
        self._is_translated = False
        """True from when a further language is started."""

    def load_config(
        self, options: dict[str, Any], config_file_path: str | None = None
    ) -> tuple[ConfigErrors, ConfigWarnings]:
        """Read the options with our own parser, which Sphinx and the commands use too."""
        # MkDocs reuses a plugin that has `on_startup` for every configuration that it loads.
        self.project = None
        self.last_site = {}
        self._is_deploying = False
        self._end_build()
        try:
            self._settings = parse_settings(options, Path(config_file_path or "mkdocs.yml").name)
            if config_file_path and _lacks_a_value(options) and Path(config_file_path).is_file():
                # Only the file shows whether a blank was typed, or is a variable that is not set.
                read_mkdocs_file(Path(config_file_path)).settings()
        except SettingsError as error:
            return [("repoplan", error)], []
        return [], []

    def on_startup(self, *, command: str, dirty: bool) -> None:
        self._is_deploying = command == "gh-deploy"
        self._server = _new_session(dirty=dirty) if command == "serve" else None

    # After plugins that hand the server's own builder back to it.
    @event_priority(-110)
    def on_serve(self, server: "LiveReloadServer", /, *, config: MkDocsConfig, builder: object) -> None:
        if not self._server:
            # `mkdocs serve --clean` starts as a plain build.
            self._server = _new_session(dirty=False)
            self._server.begin_build(self.run.project, config)
        self._server.attach(server)

    def on_shutdown(self) -> None:
        self._end_build()
        if self._server:
            self._server.stop()
        self._server = None

    def on_config(self, config: MkDocsConfig) -> None:
        if not self._unfinished:
            self._plan(config)
        _add_assets(config)

    def _plan(self, config: MkDocsConfig) -> None:
        """Start this build's run, and take it as far as the plan."""
        with reported():
            project = self.project or self._open_project(config)
            if self._is_deploying:
                # What is stored is of the files on disk, so a deployment leaves it alone.
                project = replace(
                    project, scope=Scope.COMMITTED, state=replace(project.state, writable=False)
                )
            if self._server:
                project = self._server.begin_build(project, config)
            self.run = Run(project, memo=self._server.memo if self._server else None)
            self.run.begin_site()
            log.debug("repoplan: %d pages are planned.", len(self.run.planned.plan.pages))

    def on_pre_build(self, *, config: MkDocsConfig) -> None:
        """Lock the site's folder, and make the temporary one for our Markdown. All languages share both."""
        skip_hidden_folders(config.theme)
        if self._unfinished:
            self._is_translated = True
            return
        self._end_build()
        self.source_files = self.last_site
        with reported():
            # MkDocs empties the folder next. A server's is its own, and so is the one of `repoplan build`.
            if not (self._server or self.project):
                self._cleanup.enter_context(self.run.project.state.locked(Path(config.site_dir).resolve()))
            sources = self._cleanup.enter_context(TemporaryDirectory(prefix="repoplan-pages-"))
            self._generated = GeneratedFiles(config, Path(sources))

    def on_build_error(self, *, error: Exception) -> None:
        self._end_build()

    # After plugins that add pages, and before those that lay out the navigation or translate the site.
    @event_priority(-60)
    def _reserve_pages(self, files: Files, /, *, config: MkDocsConfig) -> None:
        with reported():
            self._unfinished.append(MkDocsBuild(self.run, files, config, self._generated))

    # After literate-nav has made `nav`, and mkdocs-static-i18n has given each page its address.
    @event_priority(-110)
    def _write_pages(self, files: Files, /, *, config: MkDocsConfig) -> None:
        with reported():
            build, site = self._build, Path(config.site_dir)
            expire_citing_pages(files)
            build.set_urls(files, first=self._unfinished[0])
            is_clean = not any(site.glob("[!.]*"))
            if is_clean and not self._server:
                build.work_ahead(self.source_files)
            build.write_pages(is_first_language=not self._is_translated)
            if not self._server:
                build.wiki.verify_ahead()
            if not (is_clean or self._is_translated):
                titles = {slug: build.titles.get(file.src_uri) for slug, file in build.files.items()}
                remove_last_wiki(site, titles)
            add_stand_in(config, files, build.generated, self._generated)

    on_files = CombinedEvent(_reserve_pages, _write_pages)

    @event_priority(-60)
    def _join_navigation(self, nav: Navigation, /, *, config: MkDocsConfig, files: Files) -> None:
        if stand_in := files.get_file_from_path(STAND_IN):
            files.remove(stand_in)
        name_pages(files, self._build.titles)
        home = self._build.home if config.nav is None else None
        before = {id(item) for item in nav.items}
        add_to_navigation(
            nav, self.run.project.settings.section, self._build.wiki.pages, self._build.files, home
        )
        if self._build.opens_on_wiki:
            # Themes link their logo to this page.
            nav.homepage = self._build.files[self._build.wiki.pages[0].slug].page
        self._nav = nav
        self._added_items = [item for item in nav.items if id(item) not in before]

    # With a folder for each language, mkdocs-static-i18n keeps only what lies in those folders.
    @event_priority(-110)
    def _stay_in_navigation(self, nav: Navigation, /, *, config: MkDocsConfig, files: Files) -> None:
        if Translations(config).is_active:
            restore_items(nav, self._added_items)

    on_nav = CombinedEvent(_join_navigation, _stay_in_navigation)

    # After other plugins have changed the Markdown.
    @event_priority(-1000)
    def on_page_markdown(self, markdown: str, /, *, page: Page, config: MkDocsConfig, files: Files) -> None:
        self._build.reuse_conversion(markdown, page)

    # Before other plugins read the HTML.
    @event_priority(90)
    def on_page_content(self, html: str, /, *, page: Page, config: MkDocsConfig, files: Files) -> str:
        with reported():
            return self._build.finish_page(html, page)

    def on_env(self, env: Environment, /, *, config: MkDocsConfig, files: Files) -> None:
        # Jinja applies a filter to a constant as it compiles, and the code of a hook's filter is in no key.
        if not (env.bytecode_cache or config.hooks):
            env.bytecode_cache = self._theme = CompiledTemplates("theme", env, self.run.cache)
        self._build.spare_search_plugin()
        with reported():
            self._build.link_reference()
        if self.project and not self.project.templates:
            self._frames = Frames(self._nav, config.site_name, env, self.run.cache)

    # Before other plugins read or minify the whole page.
    @event_priority(90)
    def on_post_page(self, output: str, /, *, page: Page, config: MkDocsConfig) -> str:
        with reported():
            output = self._build.finish_output(output, page)
        return self._frames.fill(output, page) if self._frames else output

    # Before mkdocs-static-i18n builds the other languages.
    @event_priority(-40)
    def _write_assets(self, *, config: MkDocsConfig) -> None:
        build, site = self._build, Path(config.site_dir)

        def write() -> None:
            with reported():
                present = self._server.last_sources(site) if self._server else self.source_files
                present = {**present, **build.wiki.catch_up(site)}
                if not (self._server or self._is_translated):
                    build.write_copies()
                build.write_search_index()
                self.source_files = build.wiki.write_assets(site, present)

        def verify() -> None:
            with reported():
                build.wiki.verify()

        def sum_up() -> None:
            with reported():
                self.summary = build.wiki.summary()

        self._after_reload(write, config)
        # A strict server must learn of a warning before the reload.
        if config.strict:
            verify()
        else:
            self._after_reload(verify, config)
        self._after_reload(sum_up, config)

    # After mkdocs-static-i18n has built the other languages, and has written one search index for all.
    @event_priority(-110)
    def _finish(self, *, config: MkDocsConfig) -> None:
        self._unfinished.pop()
        if self._unfinished:
            return
        with reported():
            copy_index_as_script(config)
            if self._theme:
                self._theme.save()
        self._after_reload(partial(self._save_and_report, self.run), config)
        self._end_build()

    on_post_build = CombinedEvent(_write_assets, _finish)

    def _save_and_report(self, run: Run) -> None:
        with reported():
            run.cache.save_results()
        log.info("%s", self.summary)

    def _after_reload(self, work: Callable[[], None], config: MkDocsConfig) -> None:
        """Do a step now or, when serving, once the open page is shown."""
        # mkdocs-static-i18n changes the configuration from one language to the next.
        if self._server and not Translations(config).is_active:
            self._server.after_reload(work)
        else:
            work()

    @property
    def _build(self) -> MkDocsBuild:
        """The wiki of the language that is being built."""
        return self._unfinished[-1]

    def _end_build(self) -> None:
        """Release the lock and remove the temporary folder, whether or not the build has succeeded."""
        while self._unfinished:
            self._unfinished.pop().wiki.close()
        self._theme = self._frames = None
        self._is_translated = False
        self._cleanup.close()

    def _open_project(self, config: MkDocsConfig) -> Project:
        """Open the repository around mkdocs.yml, without the pages that the site leaves out."""
        base = Path(config.config_file_path).parent if config.config_file_path else Path.cwd()
        outputs = [Path(config.site_dir)]
        settings = structs.replace(self._settings, llm=with_environment(self._settings.llm))
        docs = Path(config.docs_dir)
        project = open_project(base, settings, repo_url=config.repo_url, outputs=outputs, docs=docs)
        excluded, drafts = _pattern_lines(config.exclude_docs), _pattern_lines(config.draft_docs)
        # A hook is among the plugins too, but is a module without options.
        plugins = {
            name: dict(getattr(plugin, "config", None) or {}) for name, plugin in config.plugins.items()
        }
        unpublished = left_out_by_mkdocs(project.root, docs.resolve(), excluded, drafts, plugins)
        return replace(project, unpublished=tuple(unpublished))


def _new_session(*, dirty: bool) -> "ServerSession":
    # A build need not wait for the web server and the file watcher to load.
    from mkdocs_repoplan.plugin.server import ServerSession

    return ServerSession(dirty=dirty)


def _pattern_lines(spec: GitIgnoreSpec | None) -> list[str]:
    """Return the lines from which MkDocs made `exclude_docs` or `draft_docs`."""
    return [str(getattr(pattern, "pattern", None) or "") for pattern in spec.patterns] if spec else []


def _lacks_a_value(options: Mapping[str, object]) -> bool:
    """True if a setting that keeps something back is blank, or has a blank item."""
    values = [value for key, value in options.items() if str(key).lower().replace("-", "_") in KEEPING_BACK]
    return any(value is None or (isinstance(value, list) and None in value) for value in values)


def _add_assets(config: MkDocsConfig) -> None:
    """Have the theme load our stylesheet and scripts."""
    if STYLESHEET not in config.extra_css:
        # First, so that the user's styles win.
        config.extra_css.insert(0, STYLESHEET)
    if SCRIPT not in config.extra_javascript:
        config.extra_javascript.append(SCRIPT)
    if searches_from_disk(config) and WORKER not in config.extra.setdefault("polyfills", []):
        # Unlike other scripts, these run before Material's own.
        config.extra["polyfills"].append(WORKER)
