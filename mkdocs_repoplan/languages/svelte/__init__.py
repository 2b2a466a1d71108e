"""The script blocks of Svelte components, which are written as in Vue."""

from mkdocs_repoplan.languages import vue

LANGUAGE = vue.LANGUAGE
