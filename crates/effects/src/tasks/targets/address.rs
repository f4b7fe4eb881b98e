//! The host that a URL, a connection string or a variable names.

use std::net::IpAddr;

use automode_core::is_listed;
use url::Host;

/// What a setting connects to.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(super) enum Service {
    Database,
    Broker,
    Mail,
}

/// For each service, the schemes of its URLs and the words in the names of its settings.
const SERVICES: &[(Service, &str, &str)] = &[
    (Service::Mail, "smtp smtps", "EMAIL MAIL MAILER SMTP"),
    (
        Service::Broker,
        "amqp amqps kafka memcached mqtt mqtts nats pulsar redis rediss sqs valkey",
        "AMQP BROKER KAFKA MEMCACHED MQTT NATS RABBITMQ REDIS VALKEY",
    ),
    (
        Service::Database,
        "bolt cassandra clickhouse cockroach cockroachdb couchbase db2 ecto libsql mariadb mongodb mssql mysql mysql2 \
         neo4j oracle pgsql postgis postgres postgresql prisma redshift snowflake sqlserver trilogy",
        "CASSANDRA CLICKHOUSE CONNECTIONSTRING CONNECTIONSTRINGS COUCHDB DATABASE DATABASES DATASOURCE DB DBHOST \
         DBSTRING DYNAMODB ELASTICSEARCH INFLUXDB MARIADB MONGO MONGODB MSSQL MYSQL NEO4J OPENSEARCH ORACLE PG PGHOST \
         PGHOSTADDR POSTGRES POSTGRESQL SQL SQLSERVER SUPABASE TURSO",
    ),
];
/// The last word of the name of a setting that holds an address.
const ADDRESS_WORDS: &str = "ADDR ADDRESS BROKERS CONNECTIONSTRING DBHOST DBSTRING DSN ENDPOINT HOST HOSTNAME HOSTS \
                             PGHOST PGHOSTADDR SERVER SERVERS URI URIS URL";
/// What containers, servers that listen and SQL Server call this machine.
const LOCAL_ALIASES: &str = "host.docker.internal :: (local) (localdb)";
/// The keys of a connection string or a URL's query that name the host.
const HOST_KEYS: &[&str] = &["host", "hostaddr", "server", "data source", "address", "addr"];

/// Whether a connection to a host stays on this machine's loopback interface.
pub fn is_loopback(host: &Host<&str>) -> bool {
    match host {
        Host::Domain(name) => *name == "localhost" || name.ends_with(".localhost"),
        Host::Ipv4(address) => address.is_loopback() || address.is_unspecified(),
        Host::Ipv6(address) => address.is_loopback(),
    }
}

/// Whether the host in a setting, with or without its port, is this machine: loopback, a socket or nothing at all.
pub(crate) fn is_local_host(host: &str) -> bool {
    let host = without_port(host).trim_end_matches('.').to_ascii_lowercase();
    let is_socket = host.starts_with('/') && !host.contains("cloudsql") || host.starts_with("%2f");
    let parsed = match host.parse() {
        Ok(IpAddr::V4(address)) => Host::Ipv4(address),
        Ok(IpAddr::V6(address)) => Host::Ipv6(address),
        Err(_) => Host::Domain(host.as_str()),
    };
    is_socket || host.is_empty() || is_listed(LOCAL_ALIASES, &host) || is_loopback(&parsed)
}

/// The host of a database, broker or mail relay that a setting names, unless it is this machine.
pub(crate) fn remote_service(name: &str, value: &str) -> Option<String> {
    locate(name, value).map(|(_, host)| host.to_owned())
}

/// The host of a URL, without user, password or port.
pub(crate) fn host_of(url: &str) -> Option<&str> {
    Some(without_port(authority(url.split_once("://")?.1)))
}

/// The name of the database that a URL leads to.
pub(super) fn database_name(url: &str) -> Option<&str> {
    let (scheme, rest) = url.split_once("://")?;
    let name = rest.split('?').next()?.rsplit_once('/')?.1;
    (service_of(scheme) == Some(Service::Database)).then_some(name)
}

fn service_of(scheme: &str) -> Option<Service> {
    let mut words = scheme.split([':', '+']);
    words
        .find_map(|word| SERVICES.iter().find(|(_, schemes, _)| is_listed(schemes, word)))
        .map(|(service, ..)| *service)
}

/// What a setting connects to, going by its name alone, if it holds an address.
pub(super) fn service_named(name: &str) -> Option<Service> {
    let name = name.to_ascii_uppercase();
    let mut words = name.split(|c: char| !c.is_ascii_alphanumeric());
    let is_address =
        name.contains("CONNECTION") && name.contains("STRING") || is_listed(ADDRESS_WORDS, words.clone().next_back()?);
    words
        .find_map(|word| SERVICES.iter().find(|(.., names)| is_listed(names, word)))
        .filter(|_| is_address)
        .map(|it| it.0)
}

pub(super) fn locate<'a>(name: &str, value: &'a str) -> Option<(Service, &'a str)> {
    let (service, hosts) = match value.split_once("://") {
        Some((scheme, rest)) => {
            let scheme = scheme.to_ascii_lowercase();
            let is_network = matches!(scheme.rsplit(':').next(), Some("http" | "https" | "tcp" | "ws" | "wss"));
            let service = service_of(&scheme).or_else(|| service_named(name).filter(|_| is_network))?;
            let query = rest.split_once(['?', ';']).and_then(|(_, query)| host_key(query));
            (service, query.unwrap_or_else(|| authority(rest)))
        }
        None => {
            let service = service_named(name)?;
            let after_user = value.rsplit_once('@').map(|(_, rest)| rest.trim_start_matches("//"));
            let hosts = match (host_key(value), after_user) {
                (Some(host), _) => host,
                (None, Some(_)) if !value.contains([':', '/']) => return None,
                (None, Some(rest)) => rest.split_once('(').map_or(rest, |it| it.1).split([')', '/']).next()?,
                (None, None) if value.contains(['=', '/', ' ']) || has_no_port(value) => return None,
                (None, None) => value,
            };
            (service, hosts)
        }
    };
    let is_file = |host: &str| [".db", ".sqlite", ".sqlite3"].iter().any(|suffix| host.ends_with(suffix));
    let is_port = |host: &str| host.parse::<u16>().is_ok();
    let hosts = hosts.split(',').map(|host| host.trim().trim_start_matches("tcp:"));
    let host = hosts
        .filter(|host| !is_file(host) && !is_port(host) && !host.starts_with("file:"))
        .find(|it| !is_local_host(it))?;
    // Whatever does not look like a host may be a piece of a password.
    let host = without_port(host);
    let is_plain = host.chars().all(|c| c.is_ascii_alphanumeric() || ".-_:/".contains(c));
    Some((service, if is_plain { host } else { "a host that is not known" }))
}

/// Whether what follows a colon is something else than a port, as in `jdbc:h2:mem:app`.
fn has_no_port(address: &str) -> bool {
    address.rsplit_once(':').is_some_and(|(_, port)| !port.starts_with(|c: char| c.is_ascii_digit()))
}

/// The hosts of what follows `://`.
fn authority(rest: &str) -> &str {
    let before_path = rest.split(['/', '?', '#']).next().unwrap_or(rest);
    // A password with a slash in it looks like a port that is no number.
    let part = if has_no_port(before_path) && !before_path.contains(['@', ']']) { rest } else { before_path };
    part.rsplit('@').next().and_then(|hosts| hosts.split(['/', '?', '#', ';']).next()).unwrap_or(part)
}

fn host_key(pairs: &str) -> Option<&str> {
    let separators: &[char] =
        if pairs.contains(';') || pairs.to_ascii_lowercase().starts_with("data ") { &[';'] } else { &[' ', '&'] };
    let mut pairs = pairs.split(separators).filter_map(|pair| pair.split_once('='));
    let is_host = |key: &str| {
        HOST_KEYS.iter().any(|it| key.rsplit(':').next().is_some_and(|key| key.trim().eq_ignore_ascii_case(it)))
    };
    pairs.find(|(key, _)| is_host(key)).map(|(_, host)| host.trim())
}

fn without_port(host: &str) -> &str {
    if let Some((address, _)) = host.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
        return address;
    }
    if host.starts_with('/') || host.parse::<IpAddr>().is_ok() {
        return host;
    }
    host.split([':', '\\']).next().unwrap_or(host)
}
