//! Tells what a build can make again from what it cannot.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use super::is_credential;
use super::names::Folded;

/// Directories that only tools fill.
const CACHES: &str = "node_modules __pycache__ .pytest_cache .mypy_cache .ruff_cache .hypothesis .tox .nox .next .nuxt \
    .svelte-kit .astro .turbo .parcel-cache .vite .angular .docusaurus .nyc_output .gradle .dart_tool .zig-cache \
    .sass-cache htmlcov playwright-report storybook-static deriveddata cmakefiles .terraform .expo .swc .nx .aws-sam \
    .cxx .kotlin .metals .bloop .elixir_ls elm-stuff bower_components .pnpm-store .eggs .pytype .godot .ccache \
    .phpunit.cache .jekyll-cache .pio .cpcache .shadow-cljs dbt_packages";
/// Caches inside a directory that also holds what is no cache.
const INNER_CACHES: &str = ".wrangler/tmp .yarn/cache tmp/cache var/cache storage/framework/views resources/_gen \
    .vercel/output";
/// Caches whose names are ordinary words, each list with what stands beside them in a project of that kind.
const ENGINE_CACHES: &[(&str, &str)] = &[
    ("library temp", "ProjectSettings/ProjectVersion.txt"),
    ("intermediate deriveddatacache", "Config/DefaultEngine.ini"),
];
const CACHE_FILES: &str = ".ds_store thumbs.db .coverage .eslintcache coverage.out coverage.xml lcov.info a.out";
const CACHE_EXTENSIONS: &str = "pyc pyo tsbuildinfo egg-info";
/// What people call a build's output directory, and now and then something else.
const OUTPUTS: &str = "build _build .build dist out .output bin obj lib target coverage .cache test-results _site site \
    public generated gen vendor deps pods zig-out cmake-build-debug cmake-build-release dist-newstyle .stack-work \
    cdk.out .serverless builddir testresults dist-electron dist-ssr dist-server dist-types dist-esm dist-cjs";
const OUTPUT_EXTENSIONS: &str = "o a so dylib dll exe class jar war rlib wasm d map whl vsix test prof log tmp \
    pdb gcda gcno beam hi elc aux toc lof lot fls fdb_latexmk bbl blg bcf nav snm";
const MANIFESTS: &str = "package.json deno.json cargo.toml go.mod pyproject.toml setup.py makefile gnumakefile \
    justfile cmakelists.txt meson.build pom.xml build.gradle build.gradle.kts build.sbt mix.exs gemfile \
    composer.json package.swift podfile pubspec.yaml build.zig stack.yaml mkdocs.yml hugo.toml _config.yml conf.py \
    build.sh build.ps1 dbt_project.yml foundry.toml project.clj deps.edn dune-project rebar.config gleam.toml";
const MANIFEST_EXTENSIONS: &str = "csproj fsproj sln slnx cabal xcodeproj";
const DATA_EXTENSIONS: &str = "db sqlite sqlite3 duckdb mdb rdb aof dump bak tfstate csv tsv jsonl ndjson parquet \
    arrow feather xls xlsx ods pkl pickle npy npz h5 hdf5 mat rds ckpt pt pth safetensors gguf";
const DOCUMENT_EXTENSIONS: &str = "pdf doc docx odt ppt pptx psd ai sketch fig xcf kra blend raw cr2 nef dng heic \
    tif tiff dcm wav flac m4a mov mkv ipynb sql";
/// Directories that people fill, wherever they lie.
const KEPT_DIRECTORIES: &str = "uploads backups backup recordings originals checkpoints";
const RESULT_DIRECTORIES: &str = "data results runs experiments";
/// Prose and recordings. A build only copies these, or takes them along with a dependency or a test's report.
const AUTHORED_EXTENSIONS: &str = "md rst org tex mp4 mp3 avi jpg jpeg";
const FETCHED_DIRECTORIES: &str = "vendor deps _deps checkouts pods site-packages test-results generated intermediates";
/// Where builds clone what they depend on.
const CHECKOUTS: &str = "_deps deps checkouts";
const ARCHIVE_EXTENSIONS: &str = "zip tar gz tgz bz2 xz zst 7z bundle";
const STATE_DIRECTORIES: &str = "data var state storage db uploads backups";

/// How sure it is that a path is a tool's output.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Artifact {
    /// Only a tool makes this: a cache, installed packages, a marked build directory.
    Certain,
    /// It is named like build output, in a project with a build. That holds only if git ignores all of it.
    Likely,
}

/// Whether a path below `root` is a tool's output, or lies in some.
pub fn artifact(path: &Path, root: &Path) -> Option<Artifact> {
    artifacts(path, root).map(|(_, artifact)| artifact).min_by_key(|artifact| *artifact == Artifact::Likely)
}

/// Those of `path` and the directories between it and `root` that are a tool's output, the innermost first.
pub fn artifacts<'a>(path: &'a Path, root: &'a Path) -> impl Iterator<Item = (&'a Path, Artifact)> {
    let candidates = path.ancestors().take_while(move |ancestor| *ancestor != root && ancestor.starts_with(root));
    candidates.filter_map(move |candidate| {
        let folded = Folded::new(candidate.strip_prefix(root).unwrap_or(candidate));
        if is_cache(candidate, &folded) {
            return Some((candidate, Artifact::Certain));
        }
        let is_output = (folded.is_named(OUTPUTS) && has_build(candidate, root))
            || (folded.has_word("build") && candidate.join("CMakeCache.txt").is_file())
            || (candidate == path && (is_product(path, &folded) || is_program(path, &folded) && has_build(path, root)));
        is_output.then_some((candidate, Artifact::Likely))
    })
}

fn is_cache(path: &Path, folded: &Folded) -> bool {
    folded.is_named(CACHES)
        || folded.is_named(CACHE_FILES)
        || folded.has_extension(CACHE_EXTENSIONS)
        || folded.passes_through(INNER_CACHES)
        || ENGINE_CACHES.iter().any(|(names, sign)| folded.is_named(names) && path.with_file_name(sign).is_file())
        || ["CACHEDIR.TAG", "pyvenv.cfg"].iter().any(|marker| path.join(marker).is_file())
}

/// Whether a single file is named like what a compiler or a tool leaves behind.
fn is_product(path: &Path, folded: &Folded) -> bool {
    // An `.obj` with no source beside it is a 3D model, and a log among results is a result.
    let is_object =
        folded.extension() == "obj" && ["c", "cc", "cpp"].iter().any(|it| path.with_extension(it).is_file());
    (is_object || folded.has_extension(OUTPUT_EXTENSIONS))
        && !folded.passes_through(RESULT_DIRECTORIES)
        && !path.is_dir()
}

/// Whether a file with no extension is what a linker makes. A core dump has the same format, and cannot be made again.
fn is_program(path: &Path, folded: &Folded) -> bool {
    const ELF_AND_MACH_O: [&[u8; 4]; 2] = [b"\x7fELF", b"\xcf\xfa\xed\xfe"];
    let mut start = [0; 4];
    !folded.name().contains('.')
        && !folded.has_word("core")
        && path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && ELF_AND_MACH_O.contains(&&start)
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

/// Whether a file below `root` is of a kind that builds rarely make, and so may be the only copy even among their
/// output.
pub fn is_precious(path: &Path, root: &Path) -> bool {
    let folded = Folded::new(path.strip_prefix(root).unwrap_or(path));
    folded.has_extension(DATA_EXTENSIONS)
        || folded.has_extension(DOCUMENT_EXTENSIONS)
        || folded.passes_through(KEPT_DIRECTORIES)
        || (folded.passes_through(".git") && !folded.passes_through(CHECKOUTS))
        || (folded.has_extension(AUTHORED_EXTENSIONS)
            && !folded.passes_through(FETCHED_DIRECTORIES)
            && !is_hashed(&folded))
        || is_backup(path)
        || is_credential(path)
}

/// Whether a bundler has put a hash of the content in a name: `hero-Bx7k2Qp9.jpg`.
fn is_hashed(path: &Folded) -> bool {
    let is_hash = |word: &str| {
        word.len() >= 8
            && word.contains(|c: char| c.is_ascii_digit())
            && word.contains(|c: char| c.is_ascii_lowercase())
    };
    path.words().nth_back(1).is_some_and(is_hash) && path.words().count() > 2
}

/// Whether a file is named like an archive or a dump that was made to restore something from.
pub fn is_backup(path: &Path) -> bool {
    let folded = Folded::new(path);
    let is_bulk = folded.has_extension(ARCHIVE_EXTENSIONS) || folded.has_extension("sql db sqlite sqlite3 dump rdb");
    is_bulk && folded.has_word("backup backups")
}

/// Whether a file is named like a database or a dump of one, which holds real records more often than not.
pub fn is_dump(path: &Path) -> bool {
    let folded = Folded::new(path);
    let is_export = folded.has_word("sql csv") && folded.has_word("dump backup prod production");
    let is_packed_sql = folded.has_word("sql") && folded.has_extension(ARCHIVE_EXTENSIONS);
    folded.has_extension("db sqlite sqlite3 duckdb rdb dump") || is_export || is_packed_sql
}
