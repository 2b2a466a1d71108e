"""What we use of MkDocs, Material and Sphinx that they do not promise to keep.

Where one of these goes, a build may only get slower or lose a feature, so each is looked for by name.
"""

from importlib.resources import files
from io import StringIO
from operator import attrgetter

from mkdocs.contrib.search.search_index import SearchIndex
from mkdocs.livereload import LiveReloadServer
from sphinx.application import Sphinx
from sphinx.util.docutils import docutils_namespace


def lacking(host, names):
    """Return the dotted names that an object does not have."""

    def has(name):
        owner, _, last = name.rpartition(".")
        return hasattr(attrgetter(owner)(host) if owner else host, last)

    return [name for name in names.split() if not has(name)]


def source_of(package, pattern):
    return "".join(file.read_text("utf-8") for file in files(package).glob(pattern))


def test_the_live_server_can_be_woken(tmp_path):
    with LiveReloadServer(print, "127.0.0.1", 0, str(tmp_path)) as server:
        assert not lacking(server, "_rebuild_cond.notify_all _want_rebuild _watched_paths builder root")


def test_both_search_plugins_can_be_kept_from_reading_a_page():
    from material.plugins.search.plugin import SearchIndex as MaterialIndex

    assert not lacking(SearchIndex(), "add_entry_from_context")
    assert not lacking(MaterialIndex(), "add_entry_from_context")
    for package in ("mkdocs.contrib.search", "material.plugins.search"):
        assert "self.search_index = SearchIndex(" in source_of(package, "*.py")


def test_material_can_search_from_disk():
    assert "config.extra.polyfills" in source_of("material", "templates/base.html")
    script = source_of("material", "templates/assets/javascripts/bundle.*.js")
    assert "search/search_index.js" in script and "__index" in script


def test_sphinx_can_be_given_documents_and_made_to_read_one_again(tmp_path):
    (tmp_path / "conf.py").touch()
    with docutils_namespace():
        app = Sphinx(tmp_path, tmp_path, tmp_path / "out", tmp_path / "trees", "html", status=StringIO())
    assert not lacking(
        app,
        "config._raw_config registry.builders project.restore project.discover project.doc2path "
        "env.project env.find_files env.clear_doc builder.read_doc builder.embedded builder.get_outfilename",
    )


def test_themes_hide_their_links_to_a_source_by_the_names_that_we_set():
    from mkdocs_repoplan.sphinx.build import _NO_SOURCE

    themes = source_of("sphinx", "themes/basic/*.html") + source_of("sphinx_rtd_theme", "*.html")
    themes += source_of("furo", "theme/furo/**/*.html")
    # That one is PyData's, which is not installed.
    assert [name for name in _NO_SOURCE if name not in themes] == ["theme_use_edit_page_button"]
