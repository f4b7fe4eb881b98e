//! The settings that a run loads from files, as flat names and values.

use std::path::Path;

use serde_json::Value as Json;

use crate::context::Context;
use crate::tasks::{dotenv, files, yaml};

/// The sections of a file that hold for one environment only.
const ENVIRONMENTS: &[&str] = &["dev", "development", "prod", "production", "staging", "test", "testing"];

const MAX_KEY: usize = 64;

/// When a file is loaded.
#[derive(Clone, Copy, Eq, PartialEq)]
enum Use {
    /// By tests, ahead of the general files.
    Tests,
    /// By anything that runs the application.
    Always,
    /// By anything, and every host in it is a database's.
    Database,
    /// By migration tools alone.
    Migrations,
}

/// Strongest first. `%` stands for the environment's name.
const FILES: &[(Use, &str)] = &[
    (Use::Tests, "phpunit.xml phpunit.xml.dist phpunit.dist.xml pytest.ini .env.test.local .env.test .env.testing"),
    (Use::Tests, "src/test/resources/application.properties src/test/resources/application.yml"),
    (Use::Tests, "src/test/resources/application-test.properties src/test/resources/application-test.yml"),
    (Use::Tests, "src/test/resources/application.yaml appsettings.Test.json appsettings.Testing.json"),
    (Use::Always, ".env.%.local .env.% .env.local .env prisma/.env .flaskenv .dev.vars"),
    (Use::Always, "src/main/resources/application-%.properties src/main/resources/application-%.yml"),
    (Use::Always, "src/main/resources/application.properties src/main/resources/application.yml"),
    (Use::Always, "src/main/resources/application.yaml appsettings.%.json appsettings.json config/%.exs"),
    (Use::Database, "config/database.yml config/mongoid.yml config/config.json prisma/schema.prisma schema.prisma"),
    (Use::Database, "knexfile.js knexfile.ts ormconfig.json"),
    (Use::Migrations, "alembic.ini flyway.conf flyway.toml conf/flyway.conf liquibase.properties dbconfig.yml"),
    (Use::Migrations, "drizzle.config.ts drizzle.config.js drizzle.config.json prisma.config.ts"),
];

pub(super) struct Setting {
    /// In the form of an environment variable, which is how most frameworks let one override it.
    pub(super) name: String,
    pub(super) value: String,
    pub(super) file: String,
    /// Whether it is sure to win over the same setting in a later file. Tools disagree on `.env` and `.env.local`.
    pub(super) overrides: bool,
}

/// What a run is, as far as it decides which files are loaded.
#[derive(Clone, Debug, Eq, PartialEq)]
pub(super) struct Mode {
    pub(super) environment: String,
    pub(super) is_test: bool,
    pub(super) is_migration: bool,
    /// The file of `DJANGO_SETTINGS_MODULE`, if that is set.
    pub(super) django: Option<String>,
    /// The absolute path of a config file that the command names.
    pub(super) named: Option<String>,
}

/// Lists the directory once, and then opens only what it holds.
pub(super) fn load(cx: &Context<'_>, directory: &Path, mode: &Mode) -> Vec<Setting> {
    let present = files::list(cx, directory);
    let is_present = |name: &str| present.iter().any(|entry| Some(entry.as_str()) == name.split('/').next());
    let is_used = |usage| (usage != Use::Tests || mode.is_test) && (usage != Use::Migrations || mode.is_migration);
    let groups = FILES.iter().filter(|(usage, _)| is_used(*usage));
    let names = groups
        .flat_map(|(usage, names)| names.split(' ').map(|name| (*usage, in_environment(name, &mode.environment))));
    let django = mode.django.clone().or_else(|| is_present("manage.py").then(|| django_settings(cx, directory))?);
    let mut settings = Vec::new();
    let names = names.chain(django.map(|name| (Use::Always, name))).filter(|(_, name)| is_present(name));
    for (usage, name) in mode.named.iter().map(|path| (Use::Database, path.clone())).chain(names) {
        let path = directory.join(&name);
        let Ok(text) = cx.read_file(&path) else { continue };
        let prefix = matches!(usage, Use::Database | Use::Migrations).then_some("database");
        for (keys, value) in parse(&name, &text) {
            // Of Phoenix's settings, only a repository has this key.
            let is_repository = name.ends_with(".exs") && keys.last().is_some_and(|key| key == "hostname");
            let prefix = prefix.or(is_repository.then_some("database"));
            let is_section = |key: &&str| ENVIRONMENTS.contains(key) && !name.contains(".env");
            let keys = || keys.iter().map(String::as_str);
            if keys().filter(is_section).all(|section| mode.environment.starts_with(section)) {
                let keys = prefix.into_iter().chain(keys().filter(|key| !is_section(key)));
                let overrides = usage == Use::Tests || !name.contains(".env");
                let name = variable_name(&keys.collect::<Vec<_>>().join("_"));
                settings.push(Setting { name, value, file: cx.workspace.show(&path), overrides });
            }
        }
    }
    settings
}

/// ASP.NET spells an environment with a capital, and its tests run in `Development`.
fn in_environment(file: &str, environment: &str) -> String {
    match environment.split_at_checked(1).filter(|_| file.starts_with("appsettings")) {
        Some(_) if environment == "test" => file.replace('%', "Development"),
        Some((first, rest)) => file.replace('%', &(first.to_uppercase() + rest)),
        None => file.replace('%', environment),
    }
}

/// `SPRING_DATASOURCE_URL` for `spring.datasource.url`.
pub(in crate::tasks) fn variable_name(key: &str) -> String {
    let words = key.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("_").to_ascii_uppercase()
}

fn django_settings(cx: &Context<'_>, directory: &Path) -> Option<String> {
    let launcher = cx.read_file(&directory.join("manage.py")).ok()?;
    let module = launcher.split_once("DJANGO_SETTINGS_MODULE")?.1.split(['"', '\'']).nth(2)?;
    Some(format!("{}.py", module.replace('.', "/")))
}

/// Each value, with the keys that lead to it.
fn parse(name: &str, text: &str) -> Vec<(Vec<String>, String)> {
    let single = |(key, value): (&str, &str)| (vec![key.to_owned()], value.to_owned());
    let tree = match name.rsplit('.').next() {
        Some("json") => jsonc_parser::parse_to_serde_value(text, &Default::default()).ok(),
        Some("yml" | "yaml") => yaml::parse(&without_ruby(text)),
        _ if name.contains(".xml") => {
            let uncommented = text.split("-->").filter_map(|part| part.split("<!--").next());
            return uncommented.flat_map(|part| part.split('<')).filter_map(xml_variable).map(single).collect();
        }
        Some("py" | "js" | "ts" | "exs" | "prisma") => None,
        _ => return dotenv::parse(text).map(single).collect(),
    };
    let Some(tree) = tree else { return scan_code(text) };
    let (mut pending, mut found): (Vec<(_, &Json)>, _) = (vec![(Vec::new(), &tree)], Vec::new());
    while let Some((keys, node)) = pending.pop() {
        pending.extend(files::entries(node).map(|(key, child)| ([&keys[..], &[shortened(key)]].concat(), child)));
        found.extend(files::strings(node).map(|value| (keys.clone(), value.to_owned())));
    }
    // Rails' shared block counts only through the sections that merge it.
    found.retain(|(keys, _)| !name.ends_with("database.yml") || keys.first().is_none_or(|key| key != "default"));
    found
}

/// A key is copied for every value below it, so its length must be bounded.
fn shortened(key: &str) -> String {
    key[key.ceil_char_boundary(key.len().saturating_sub(MAX_KEY))..].to_owned()
}

/// Reads `<env name="…" value="…"/>`.
fn xml_variable(tag: &str) -> Option<(&str, &str)> {
    let attribute = |name| tag.split_once(name)?.1.split(['"', '\'']).nth(1);
    (tag.starts_with("env ") || tag.starts_with("server ")).then(|| attribute("name=").zip(attribute("value=")))?
}

/// Turns each `<%= ENV["NAME"] %>` into a reference to that variable.
fn without_ruby(text: &str) -> String {
    let mut parts = text.split("<%");
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |text, part| {
        let (code, rest) = part.split_once("%>").unwrap_or((part, ""));
        text + &code_value(code).filter(|_| code.starts_with('=')).unwrap_or_default() + rest
    })
}

/// Finds `key: "value"` in source code. Indentation says which keys enclose it.
fn scan_code(text: &str) -> Vec<(Vec<String>, String)> {
    let (mut enclosing, mut found) = (Vec::<(usize, String)>::new(), Vec::new());
    for line in text.lines().filter(|line| !line.trim_start().starts_with(['#', '/', '*'])) {
        let Some((key, code)) = line.split_once([':', '=']) else { continue };
        let indent = line.len() - line.trim_start().len();
        enclosing.retain(|(outer, _)| *outer < indent);
        enclosing.push((indent, shortened(key.trim().trim_matches(['"', '\'']))));
        found.extend(code_value(code).map(|value| (enclosing.iter().map(|(_, key)| key.clone()).collect(), value)));
    }
    found
}

/// The first string in a piece of code, or `${NAME:default}` if it reads the environment.
pub(in crate::tasks) fn code_value(code: &str) -> Option<String> {
    let mut strings = code.split(['"', '\'', '`']).skip(1).step_by(2);
    let name = match code.split_once("process.env.") {
        Some((_, rest)) => rest.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next()?,
        None => strings.next()?,
    };
    let is_variable = name.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_');
    Some(if is_variable { format!("${{{name}:{}}}", strings.next().unwrap_or_default()) } else { name.to_owned() })
}
