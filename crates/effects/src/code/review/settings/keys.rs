//! What tools do with the value of each key.

use crate::programs::is_among;

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(super) enum Role {
    /// A directory that the tool fills, and may empty first.
    Output,
    /// Paths that cleaning deletes.
    Cleaned,
    /// Code that the tool loads, or a directory of it.
    Loaded,
    Command,
    Python,
    /// Arguments for this program.
    Options(&'static str),
    /// Goals of this program that run along with others.
    Goals(&'static str),
    /// Where packages or the tool itself come from.
    Source,
    /// A check that `false` turns off.
    Safeguard,
    /// The name of a variable, and then its value.
    Pair,
    /// A task, which is analysed when it is run.
    Task,
}

const JVM: &str = "*.gradle *.gradle.kts *.sbt";
const PACKAGE_SETTINGS: &str = "*.toml config pipfile *.gradle *.gradle.kts *.properties *.txt *.in pip.conf .npmrc \
    .yarnrc* pnpm-workspace.yaml package*.json yarn.lock gemfile podfile .bazelrc tox.ini";

/// Patterns of files, the role, and patterns of `key` or `parent.key`, in lower case and without dashes or underscores.
const KEYS: &[(&str, Role, &str)] = &[
    ("package.json composer.json", Role::Task, "scripts.*"),
    ("pyproject.toml deno.json", Role::Task, "cmd command shell scripts.* tasks.*"),
    (JVM, Role::Cleaned, "delete builddir builddirectory cleanfiles"),
    (JVM, Role::Pair, "environment systemproperty"),
    ("*.gradle *.gradle.kts", Role::Goals("gradle"), "dependson finalizedby"),
    ("*.sbt", Role::Goals("sbt"), "dependson"),
    ("rakefile *.rake", Role::Goals("rails"), "*"),
    ("pom.xml", Role::Goals("mvn"), "goal"),
    ("pom.xml", Role::Cleaned, "build.directory fileset.directory"),
    ("pom.xml", Role::Source, "repository.url pluginrepository.url"),
    ("nuget.config", Role::Source, "add.value"),
    ("*.prisma", Role::Command, "provider"),
    ("*.prisma", Role::Output, "output"),
    (".npmrc", Role::Command, "git scriptshell"),
    (
        PACKAGE_SETTINGS,
        Role::Source,
        "registry npmregistryserver index indexurl extraindexurl findlinks i source mirror resolved tarball maven from \
         distributionurl remotecache remoteexecutor httpproxy httpsproxy index.url source.url maven.url maven.seturl",
    ),
    (PACKAGE_SETTINGS, Role::Safeguard, "strictssl enablestrictssl"),
    ("*", Role::Options("pytest"), "addopts"),
    ("*", Role::Python, "inithook"),
    (
        "*",
        Role::Output,
        "outdir outfile outputdir outputpath distdir builddir buildpath binarydir targetdir basetemp cachedir sitedir \
         cachedirectory coveragedirectory declarationdir reportsdirectory tempdirectory output.path html.directory",
    ),
    (
        "*",
        Role::Loaded,
        "globalsetup globalteardown setupfiles setupfilesafterenv require preload bootstrap pythonpath backendpath",
    ),
    (
        "*",
        Role::Command,
        "cmd command commands commandspre commandspost installcommand runcommand runner rununder rustc rustcwrapper \
         rustcworkspacewrapper linker executable onsuccess seed before.hooks prebuildevent postbuildevent \
         onbuild*.scripts",
    ),
];

/// The roles that hold in one file.
pub(super) struct Keys(Vec<(Role, &'static str)>);

impl Keys {
    /// `file` is a name in lower case.
    pub(super) fn of(file: &str) -> Self {
        Self(KEYS.iter().filter(|(files, ..)| is_among(files, file)).map(|(_, role, keys)| (*role, *keys)).collect())
    }

    pub(super) fn role(&self, parent: &str, key: &str) -> Option<Role> {
        let (parent, key) = key.rsplit_once(['.', ':']).unwrap_or((parent, key));
        let (parent, key) = (fold(parent.rsplit('.').next().unwrap_or(parent)), fold(key));
        let both = format!("{parent}.{key}");
        self.0.iter().find(|(_, keys)| is_among(keys, &key) || is_among(keys, &both)).map(|(role, _)| *role)
    }
}

fn fold(name: &str) -> String {
    name.chars().filter(|c| !"-_".contains(*c)).map(|c| c.to_ascii_lowercase()).collect()
}
