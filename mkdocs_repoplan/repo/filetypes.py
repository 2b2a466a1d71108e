"""Tells a file's language from its name or its `#!` line."""

import re

from mkdocs_repoplan.repo.c_headers import language_by_syntax


def _table(text: str) -> dict[str, str]:
    """Read `language=key,key` entries as a mapping from key to language."""
    entries = (entry.split("=") for entry in text.split())
    return {key: language for language, keys in entries for key in keys.split(",")}


_PROGRAMS = _table("""
    python=py,pyi,pyw cython=pyx,pxd,pxi typescript=ts,mts,cts tsx=tsx javascript=js,mjs,cjs,jsx go=go rust=rs
    java=java c=c,h cpp=cc,cpp,cxx,c++,hh,hpp,hxx,h++,ipp,inl,tpp,cppm,ixx,ino cuda=cu,cuh csharp=cs
    ruby=rb php=php,phtml kotlin=kt,kts vue=vue svelte=svelte astro=astro notebook=ipynb swift=swift
    objective-c=m,mm scala=scala groovy=groovy dart=dart elixir=ex,exs erlang=erl,hrl haskell=hs lua=lua
    ocaml=ml,mli fsharp=fs,fsi,fsx clojure=clj,cljs,cljc perl=pl,pm r=r julia=jl zig=zig nim=nim elm=elm
    fortran=f,f90,f95,f03 solidity=sol shell=sh,bash,zsh,fish,bats powershell=ps1,psm1 visualbasic=vb
    assembly=s,asm lisp=el,lisp scheme=scm,rkt vim=vim terraform=tf protobuf=proto razor=razor pascal=pas
    verilog=v,sv vhdl=vhd,vhdl gdscript=gd crystal=cr gleam=gleam coffeescript=coffee tcl=tcl
""")
_PROSE = _table("""
    markdown=md,markdown,mdown,mkd,mdx,qmd,rmd rst=rst,rest asciidoc=adoc,asciidoc org=org rdoc=rdoc
    textile=textile pod=pod
""")
_DATA = _table("""
    json=json,jsonc,json5,jsonl,geojson yaml=yml,yaml toml=toml ini=ini,cfg,conf properties=properties
    xml=xml,xsd,xsl,csproj,fsproj,vbproj,props,targets,plist,resx,xaml html=html,htm,cshtml,erb css=css
    scss=scss,sass less=less jinja=jinja,jinja2,j2 sql=sql graphql=graphql,gql csv=csv,tsv gettext=po,pot
    make=mk cmake=cmake groovy=gradle ruby=gemspec,rake,podspec,ru batch=bat,cmd starlark=bzl,bazel nix=nix
    latex=tex diff=diff,patch
""")
_EXTENSIONS = _PROGRAMS | _PROSE | _DATA
_NAMES = _table("""
    make=makefile,gnumakefile cmake=cmakelists.txt docker=dockerfile,containerfile groovy=jenkinsfile
    ruby=gemfile,rakefile,vagrantfile,podfile,brewfile toml=pipfile,cargo.lock,poetry.lock,uv.lock
""")
_INTERPRETERS = _table(
    "python=python,uv javascript=node,deno,bun ruby=ruby php=php perl=perl shell=sh,bash,zsh"
)
_SHEBANG = re.compile(rb"#! ?(?:\S*/)?(?:env +(?:-\S+ +)*)?([a-z]+)")

PROGRAM_LANGUAGES = frozenset(_PROGRAMS.values())
PROSE_LANGUAGES = frozenset(_PROSE.values())
BINARY_EXTENSIONS = frozenset({"mo", "pdf", "zip", "gz", "jar", "class", "so", "woff", "woff2", "ttf", "mp4"})
"""Common enough to be worth not opening. Other binary files are known by their content."""
IMAGE_EXTENSIONS = frozenset({"png", "jpg", "jpeg", "gif", "svg", "webp", "avif", "ico", "bmp"})


def extension_of(name: str) -> str:
    """Return what follows a name's last dot, in lower case."""
    return name.rpartition(".")[2].lower() if "." in name else ""


def language_of(name: str, content: bytes) -> str:
    """Return the language of a file with this name (no folder) and content; `text` if none is known."""
    extension = extension_of(name)
    if extension == "h":
        return language_by_syntax(content)
    if extension == "ts" and content.startswith(b"<?xml"):  # Qt's translations
        return "xml"
    if language := _NAMES.get(name.lower()) or _EXTENSIONS.get(extension):
        return language
    shebang = None if extension else _SHEBANG.match(content)
    return _INTERPRETERS.get(shebang[1].decode(), "text") if shebang else "text"
