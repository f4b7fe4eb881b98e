//! Where a run points: the databases, brokers and mail relays that its configuration names.

mod address;
mod settings;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use address::Service;
pub use address::is_loopback;
pub(crate) use address::{host_of, is_local_host, remote_service};
use automode_core::{Effect, EffectKind, Purpose, Target, Transfer};
use settings::{Mode, Setting};
pub(super) use settings::{code_value, variable_name};

use super::dotenv;
use super::files::{self, Document};
use crate::command::Value;
use crate::context::Context;
use crate::programs::is_among;
use crate::shell::Scope;

/// Holds the environment that a flag names. No shell variable can have this name.
pub(super) const ENVIRONMENT: &str = "chosen environment";
/// Holds the path of the config file that a flag names.
pub(super) const CONFIGURATION: &str = "chosen configuration";
const ENVIRONMENT_VARIABLES: &[&str] = &[
    ENVIRONMENT,
    "RAILS_ENV",
    "RACK_ENV",
    "APP_ENV",
    "MIX_ENV",
    "NODE_ENV",
    "SPRING_PROFILES_ACTIVE",
    "ASPNETCORE_ENVIRONMENT",
];
/// Variables that choose among deployments. `NODE_ENV` is not one: it mostly chooses a kind of build.
const SELECTORS: &str = "RAILS_ENV RACK_ENV APP_ENV MIX_ENV FLASK_ENV ENV ENVIRONMENT STAGE DJANGO_SETTINGS_MODULE \
    SPRING_PROFILES_ACTIVE ASPNETCORE_ENVIRONMENT DOTNET_ENVIRONMENT AWS_PROFILE";
/// Words in the name of a variable that is kept for another environment, and used only if a setting refers to it.
const ELSEWHERE: &[&str] = &["LIVE", "PROD", "PRODUCTION", "REMOTE", "STAGING"];
/// What else the name of such a switch as `RUN_LIVE_TESTS` is made of.
const SWITCH_WORDS: &str = "RUN USE ALLOW ENABLE AGAINST TEST TESTS E2E INTEGRATION API DB DATABASE SERVICES";
/// Settings that switch others off: the switch, its values that do, and the start of the names of the others.
const SWITCHES: &[(&str, &[&str], &str)] =
    &[("DB_CONNECTION", &["sqlite"], "DB_HOST"), ("MAIL_MAILER", &["array", "log"], "MAIL_")];
/// A script that has none of these words, and not the setting's name, does not connect.
const CLIENT_WORDS: &str = "asyncpg celery django drizzle knex mongo mysql nodemailer postgres prisma psycopg redis \
    sequelize smtplib sqlalchemy supabase typeorm";
const COMPOSE_FILES: &[&str] = &["compose.yaml", "compose.yml", "docker-compose.yml", "docker-compose.yaml"];

/// Adds a network effect for each service on another machine that a test, migration or script is set up to use.
pub(crate) fn check_run_targets(cx: &mut Context<'_>) {
    let mut loaded = Vec::new();
    for (run, scope) in std::mem::take(&mut cx.runs) {
        let EffectKind::Run(purpose) = run.kind else { continue };
        let is_script_file = |path| cx.scripts().iter().any(|it| it.path == path && !it.name.contains(": "));
        let is_relevant =
            purpose != Purpose::Script || run.target.place().is_some_and(|at| is_script_file(at.real.as_path()));
        if !is_relevant || cx.is_exhausted(run.site.span) {
            continue;
        }
        for resource in remote_targets(cx, &scope, purpose, &mut loaded) {
            let effect = Effect {
                kind: EffectKind::Network(Transfer::Send),
                target: Target::Resource(resource),
                site: run.site.clone(),
            };
            if !cx.effects().iter().any(|earlier| earlier.target == effect.target) {
                cx.effects().push(effect);
            }
        }
    }
}

fn remote_targets(
    cx: &Context<'_>,
    scope: &Scope,
    purpose: Purpose,
    loaded: &mut Vec<(PathBuf, Mode, Vec<Setting>)>,
) -> Vec<String> {
    let mode = mode_of(cx, scope, purpose);
    let project = cx.workspace.project();
    let cwd = scope.cwd().unwrap_or(project);
    let directories: Vec<_> = cwd.ancestors().take_while(|at| *at == cwd || at.starts_with(project)).collect();
    for directory in &directories {
        if !loaded.iter().any(|(at, held, _)| at == directory && *held == mode) {
            loaded.push((directory.to_path_buf(), mode.clone(), settings::load(cx, directory, &mode)));
        }
    }
    let (environment, mut found) = environment_settings(cx, scope);
    let from_files = directories.iter().filter_map(|it| loaded.iter().find(|(at, held, _)| at == it && *held == mode));
    let effective = effective(environment.iter().chain(from_files.flat_map(|(.., settings)| settings)));
    let lookup = |name: &str| Some(effective.get(name)?.first()?.value.clone());
    let is_switched_off = |name: &str| {
        let mut switches = SWITCHES.iter().filter(|(.., others)| name.starts_with(others));
        switches.any(|(switch, values, _)| lookup(switch).is_some_and(|value| values.contains(&value.as_str())))
    };
    for Setting { name, value, file, .. } in effective.values().flatten().copied() {
        let value = if value.contains('$') { &dotenv::substitute(value, lookup) } else { value };
        let tunnelled = || {
            address::database_name(value)
                .filter(|it| is_live(it))
                .map(|_| (Service::Database, "localhost, named like production"))
        };
        let Some((service, host)) = address::locate(name, value).or_else(tunnelled) else { continue };
        let is_unused = is_for_elsewhere(name)
            || is_switched_off(name)
            || mode.is_migration && service != Service::Database
            || purpose == Purpose::Script && !scripts_may_connect(cx, name);
        if !is_unused && !is_compose_service(cx, &directories, host) {
            found.push(format!("the {} at {host}, which {file} names", noun(service)));
        }
    }
    if mode.is_migration && ["prod", "stag", "live", "…"].iter().any(|name| mode.environment.starts_with(name)) {
        found.push(format!("the database of the environment `{}`", mode.environment));
    } else if matches!(purpose, Purpose::Test | Purpose::Migrate) && found.is_empty() {
        let set = scope.exported().filter_map(|(name, value)| Some((name, value.known()?)));
        // A `.env` may describe a deployment that tests never load.
        let strongest = effective.values().filter_map(|values| values.first()).filter(|it| it.overrides);
        found.extend(
            set.chain(strongest.map(|it| (&*it.name, &*it.value))).find_map(|(name, value)| production(name, value)),
        );
    }
    found
}

/// For each name, the values that it may have. Both are in order of strength.
fn effective<'s>(settings: impl Iterator<Item = &'s Setting>) -> BTreeMap<&'s str, Vec<&'s Setting>> {
    let (mut effective, mut sole_files) =
        (BTreeMap::<&str, Vec<&Setting>>::new(), BTreeMap::<_, Option<&String>>::new());
    for setting in settings {
        // Once a file overrides the others, only its own values count.
        let sole_file = sole_files.entry(&setting.name).or_insert(None);
        if sole_file.is_none_or(|file| file == &setting.file) {
            *sole_file = sole_file.or(setting.overrides.then_some(&setting.file));
            effective.entry(&setting.name).or_default().push(setting);
        }
    }
    effective
}

/// The service on another machine that a variable or property points a run at, as a noun phrase.
pub(crate) fn service_set_by(name: &str, value: &str) -> Option<String> {
    let variable = variable_name(name);
    let remote = address::locate(&variable, value)
        .filter(|(_, host)| host.contains('.') && !is_placeholder(host) && !is_for_elsewhere(&variable));
    let remote = remote.map(|(service, host)| format!("the {} at {host}", noun(service)));
    remote.or_else(|| production(&variable, value))
}

/// The first such service in a file of variables.
pub(crate) fn service_in_file(cx: &Context<'_>, path: &Path) -> Option<String> {
    let service = dotenv::parse(&cx.read_file(path).ok()?).find_map(|(name, value)| service_set_by(name, value))?;
    Some(format!("{service}, which {} names", cx.workspace.show(path)))
}

/// Tests set such a host only so that a client can be made.
fn is_placeholder(host: &str) -> bool {
    is_among("test.* fake* mock* dummy* placeholder* example.* your* *.test *.invalid", host)
}

fn is_for_elsewhere(variable: &str) -> bool {
    variable.split('_').any(|word| ELSEWHERE.contains(&word))
}

/// Whether a name has a word that stands for production.
pub(super) fn is_live(name: &str) -> bool {
    name.split(['.', '_', '-']).any(|word| is_among("prod production live", &word.to_ascii_lowercase()))
}

/// What a variable stands for, if it selects the settings or the account of production.
fn production(variable: &str, value: &str) -> Option<String> {
    let name = if variable == ENVIRONMENT { "the command".to_owned() } else { format!("`{variable}`") };
    let selects = variable == ENVIRONMENT || is_among(SELECTORS, variable);
    (selects && is_live(value) || switches_to_live(variable, value))
        .then(|| format!("the production services that {name} selects"))
}

/// Whether a variable turns on the tests that are skipped by default because they use real services.
fn switches_to_live(variable: &str, value: &str) -> bool {
    let is_switch = is_live(variable) && variable.split('_').all(|word| is_live(word) || is_among(SWITCH_WORDS, word));
    (is_switch || variable == "TF_ACC") && is_among("1 true yes on", &value.to_ascii_lowercase())
}

fn mode_of(cx: &Context<'_>, scope: &Scope, purpose: Purpose) -> Mode {
    let text = |name: &str| Some(scope.variable(name, cx.workspace)?.known().unwrap_or("…").to_owned());
    let named = ENVIRONMENT_VARIABLES.iter().find_map(|name| text(name)).filter(|name| !name.is_empty());
    let default = if purpose == Purpose::Test { "test" } else { "development" };
    let environment = named.map_or_else(|| default.to_owned(), |name| name.to_lowercase().replace('/', ""));
    let is_test = environment.starts_with("test") || purpose == Purpose::Test && environment.starts_with("dev");
    let django = text("DJANGO_SETTINGS_MODULE").map(|module| format!("{}.py", module.replace('.', "/")));
    Mode { environment, is_test, is_migration: purpose == Purpose::Migrate, django, named: text(CONFIGURATION) }
}

/// The variables that the call sets and those that it inherits, and a phrase for each address that is not known.
fn environment_settings(cx: &Context<'_>, scope: &Scope) -> (Vec<Setting>, Vec<String>) {
    let (mut settings, mut unresolved) = (Vec::new(), Vec::new());
    let mut add = |name: &str, value: &str, file: String| {
        settings.push(Setting { name: settings::variable_name(name), value: value.to_owned(), file, overrides: true });
    };
    for (name, value) in scope.exported().filter(|(name, _)| !name.contains(' ')) {
        match value {
            Value::Known(text) => {
                add(name, text, dotenv::origin(cx, scope, name, text).unwrap_or("the command".into()))
            }
            Value::Shaped(shape) => add(name, &shape.replace('\0', "0"), "the command".to_owned()),
            Value::Opaque { .. } | Value::PathsIn(_) => {
                let service = address::service_named(name);
                unresolved.extend(service.map(|service| format!("the {} that `{name}` names", noun(service))));
            }
        }
    }
    for (name, value) in cx.workspace.variables() {
        // Most of an inherited environment has nothing to do with services.
        if value.contains("://") || ["HOST", "DB", "URL", "CONNECTION", "MAIL"].iter().any(|word| name.contains(word)) {
            add(name, value, format!("the variable {name}"));
        }
    }
    (settings, unresolved)
}

fn scripts_may_connect(cx: &Context<'_>, name: &str) -> bool {
    let mut texts = cx.scripts().iter().map(|script| &script.text);
    texts.any(|text| text.contains(name) || CLIENT_WORDS.split_ascii_whitespace().any(|word| text.contains(word)))
}

fn is_compose_service(cx: &Context<'_>, directories: &[&Path], host: &str) -> bool {
    let mut composed = directories.iter().filter_map(|directory| Document::first(cx, directory, COMPOSE_FILES).ok()?);
    let names = |(name, service): (&str, &serde_json::Value)| name == host || service["container_name"] == host;
    !host.contains('.') && composed.any(|file| files::entries(&file.root["services"]).any(names))
}

fn noun(service: Service) -> &'static str {
    match service {
        Service::Database => "database",
        Service::Broker => "broker or cache",
        Service::Mail => "mail relay",
    }
}
