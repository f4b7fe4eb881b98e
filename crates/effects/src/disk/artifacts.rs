//! Tells what a build can make again from what it cannot.

use std::fs;
use std::path::Path;

use super::is_credential;
use super::names::Folded;

/// Directories that only tools fill.
const CACHES: &str = "node_modules __pycache__ .pytest_cache .mypy_cache .ruff_cache .hypothesis .tox .nox .next .nuxt \
    .svelte-kit .astro .turbo .parcel-cache .vite .angular .docusaurus .nyc_output .gradle .dart_tool .zig-cache \
    .sass-cache htmlcov playwright-report storybook-static deriveddata cmakefiles";
const CACHE_FILES: &str = ".ds_store thumbs.db .coverage .eslintcache coverage.out coverage.xml lcov.info a.out";
const CACHE_EXTENSIONS: &str = "pyc pyo tsbuildinfo egg-info";
/// What people call a build's output directory, and now and then something else.
const OUTPUTS: &str = "build _build .build dist out .output bin obj lib target coverage .cache test-results _site site \
    public generated gen vendor deps pods zig-out cmake-build-debug cmake-build-release dist-newstyle .stack-work";
const OUTPUT_EXTENSIONS: &str = "o obj a so dylib dll exe class jar war rlib wasm d map whl vsix test prof log tmp";
const MANIFESTS: &str = "package.json deno.json cargo.toml go.mod pyproject.toml setup.py makefile gnumakefile justfile \
    cmakelists.txt meson.build pom.xml build.gradle build.gradle.kts build.sbt mix.exs gemfile composer.json \
    package.swift podfile pubspec.yaml build.zig stack.yaml mkdocs.yml hugo.toml _config.yml conf.py build.sh build.ps1";
const MANIFEST_EXTENSIONS: &str = "csproj fsproj sln cabal";
const DATA_EXTENSIONS: &str = "db sqlite sqlite3 duckdb mdb rdb aof dump bak tfstate csv tsv jsonl ndjson parquet arrow \
    feather xls xlsx ods pkl pickle npy npz h5 hdf5 mat rds ckpt pt pth safetensors gguf";
const DOCUMENT_EXTENSIONS: &str =
    "pdf doc docx odt ppt pptx psd ai sketch blend raw cr2 nef dng wav flac mov ipynb sql";
const STATE_DIRECTORIES: &str = "data var state storage db uploads backups";

/// How sure it is that a path is a tool's output.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Artifact {
    /// Only a tool makes this: a cache, installed packages, a marked build directory.
    Certain,
    /// It is named like build output, in a project with a build. That holds only if git ignores it too.
    Likely,
}

/// Whether a path below `root` is a tool's output, or lies in some.
pub fn artifact(path: &Path, root: &Path) -> Option<Artifact> {
    let inner = path.ancestors().take_while(|ancestor| *ancestor != root && ancestor.starts_with(root));
    let verdicts = inner.filter_map(|candidate| {
        let folded = Folded::new(candidate);
        let is_marked = || ["CACHEDIR.TAG", "pyvenv.cfg"].iter().any(|marker| candidate.join(marker).is_file());
        if folded.is_named(CACHES)
            || folded.is_named(CACHE_FILES)
            || folded.has_extension(CACHE_EXTENSIONS)
            || is_marked()
        {
            return Some(Artifact::Certain);
        }
        let is_output = folded.is_named(OUTPUTS) && has_build(candidate, root);
        (is_output || (candidate == path && folded.has_extension(OUTPUT_EXTENSIONS))).then_some(Artifact::Likely)
    });
    verdicts.min_by_key(|artifact| *artifact == Artifact::Likely)
}

fn has_build(output: &Path, root: &Path) -> bool {
    let directories = output.ancestors().skip(1).take_while(|directory| directory.starts_with(root));
    directories.filter_map(|directory| fs::read_dir(directory).ok()).flatten().flatten().any(|entry| {
        let name = Folded::new(Path::new(&entry.file_name()));
        name.is_named(MANIFESTS) || name.has_extension(MANIFEST_EXTENSIONS)
    })
}

/// Whether a path, relative to the project, is named like a database, a data set or a program's saved state.
pub fn holds_data(path: &Path) -> bool {
    let folded = Folded::new(path);
    let is_state = || folded.passes_through(STATE_DIRECTORIES) || folded.name().contains("state");
    folded.has_extension(DATA_EXTENSIONS) || (folded.has_extension("json yaml yml xml txt dat") && is_state())
}

/// Whether a file is of a kind that builds rarely make, so that it may be the only copy even in an output directory.
pub fn is_precious(path: &Path) -> bool {
    let folded = Folded::new(path);
    folded.has_extension(DATA_EXTENSIONS) || folded.has_extension(DOCUMENT_EXTENSIONS) || is_credential(path)
}
