//! Network requests and databases.

use automode_core::{Data, EffectKind, Place, Reading, Removal, Span, Target, Transfer, Writing, is_listed};

use super::calls::Call;
use super::objects::Key;
use super::value::{ANY, ANYTHING, ENTRY, HOLES, Origin, Shape, TOKEN, Value, shown};
use super::{Machine, Stance};
use crate::code::Language;
use crate::code::library::HttpApi;
use crate::code::review::{self, FIXTURE, Review};
use crate::code::sql::{self, Act};

/// The field in which a prepared request keeps its URL.
const URL: &str = "<url>";
const PLAIN_OPTIONS: &str =
    "url timeout verify stream allow_redirects follow_redirects redirect signal cache responseType";
const PLAIN_HEADERS: &str = "accept user-agent content-type accept-language accept-encoding";

impl Machine<'_, '_> {
    pub(super) fn request(&mut self, api: HttpApi, name: &str, call: &Call) -> Value {
        let (span, first) = (call.span, usize::from(api == HttpApi::Request));
        let mut url = call.arg(first, "url host");
        let mut options = call.keywords.clone();
        // Axios takes the URL among the options too.
        if let Some(fields) = self.plain_fields(&url).filter(|_| self.language == Language::JavaScript) {
            url = fields.iter().find(|(name, _)| name == "url").map_or(ANY, |(_, url)| url.clone());
            options.extend(fields);
        } else if let Value::Object(id) = url {
            let is_prepared = self.memory.objects[id].fields.len() == 1;
            url = self.field(id, URL, span).filter(|_| is_prepared).unwrap_or(ANY);
        }
        options.extend(call.args.first().filter(|_| first == 1).map(|method| ("method".to_owned(), method.clone())));
        let mut is_plain = api != HttpApi::Send && call.rest == Value::Unset;
        for argument in call.args.iter().skip(first + 1) {
            match self.plain_fields(argument) {
                Some(fields) if self.language == Language::JavaScript => options.extend(fields),
                _ => is_plain &= matches!(argument, Value::Function(_) | Value::Null),
            }
        }
        is_plain &= options.iter().all(|(option, value)| match option.as_str() {
            "method" => value.known().is_some_and(|method| is_listed("GET HEAD get head", method)),
            "headers" => self.plain_fields(value).is_some_and(|headers| {
                headers.iter().all(|(header, value)| {
                    is_listed(PLAIN_HEADERS, &header.to_ascii_lowercase()) && value.known().is_some()
                })
            }),
            _ => is_listed(PLAIN_OPTIONS, option),
        });
        call.values().for_each(|value| self.show(value, span));
        if api == HttpApi::Prepare && is_plain {
            let id = self.memory.allocate(Shape::Record);
            self.put(id, Key::Field(URL), url, span);
            return Value::Object(id);
        }
        self.each(&url, span, |this, url| this.send(name, &url.spelling(), is_plain, span))
    }

    fn plain_fields(&self, value: &Value) -> Option<Vec<(String, Value)>> {
        let Value::Object(id) = value else { return None };
        let object = &self.memory.objects[*id];
        (object.shape == Shape::Record && !object.is_lost && object.rest == Value::Unset)
            .then(|| object.fields.clone().into_iter().collect())
    }

    fn send(&mut self, name: &str, url: &str, is_plain: bool, span: Span) -> Value {
        let (address, is_literal) = (shown(url), !url.contains(HOLES));
        let download = Value::Data(Origin::Download(address.as_str().into()));
        let fixed = url.split(HOLES).next().unwrap_or_default();
        if let Stance::Reviewing(review) = self.stance {
            if let (false, Some((transfer, target))) =
                (url.contains(FIXTURE), review.transfer(fixed, is_literal, !is_plain))
            {
                self.emit(EffectKind::Network(transfer), target, span);
            }
        } else if let Some(path) = url.strip_prefix("file://") {
            return self.read(&Value::Text(path.into()), span);
        } else {
            let has_credentials = url.split('/').nth(2).is_some_and(|host| host.contains('@'));
            let is_get = is_plain && is_literal && url.starts_with("http") && !has_credentials;
            let target = if fixed.is_empty() {
                Target::Unresolved(format!("the address that `{name}` is given"))
            } else {
                Target::Url(address)
            };
            self.emit(EffectKind::Network(if is_get { Transfer::Get } else { Transfer::Send }), target, span);
        }
        download
    }

    pub(super) fn connect(&mut self, client: &'static str, call: &Call) -> Value {
        self.touch(call);
        let mut location = call.arg(0, "database dsn conninfo url");
        if let Value::Object(id) = location {
            let field =
                ["connectionString", "uri", "host"].into_iter().find_map(|name| self.field(id, name, call.span));
            location = field.unwrap_or(ANY);
        }
        let location = call.keyword("host").cloned().unwrap_or(location);
        self.each(&location, call.span, |this, location| {
            let text = location.spelling();
            let file = match text.strip_prefix("sqlite://") {
                Some(path) => Some(path.strip_prefix('/').unwrap_or(path)),
                None => (client == "sqlite3").then(|| text.strip_prefix("file:").unwrap_or(&text)),
            };
            let Some(file) = file.and_then(|file| file.split('?').next()) else {
                return Value::Database(client, location.clone().into());
            };
            let file =
                if file.is_empty() || file.contains(":memory:") { Value::Null } else { Value::Path(file.into()) };
            if file != Value::Null {
                this.emit(EffectKind::Read(Reading::Content), this.target(&file, true), call.span);
            }
            Value::Database("sqlite3", file.into())
        })
    }

    pub(super) fn query(&mut self, call: &Call) -> Value {
        let (database, mut text, span) = (call.arg(0, ""), call.arg(1, "sql query statement"), call.span);
        if let Value::Object(_) = text {
            text = self.any_item(&text, span);
        }
        call.values().skip(1).for_each(|value| self.show(value, span));
        let (client, location) = match &database {
            Value::Database(client, location) => (*client, &**location),
            other => ("", other),
        };
        for text in text.alternatives() {
            let text = text.spelling();
            if text.contains([ENTRY, ANYTHING]) && !client.is_empty() {
                self.unknown("SQL that the code puts together", span);
            }
            let text = text.replace("%s", "0").replace(TOKEN, "0").replace(HOLES, "unknown").replace(FIXTURE, "test");
            // On an object that is not known to be a database, only what is plainly destructive SQL counts.
            if client.is_empty() && !sql::may_destroy(&text) {
                continue;
            }
            match sql::acts(client, &text) {
                Ok(acts) => acts.into_iter().for_each(|(act, _)| self.perform(act, !client.is_empty(), location, span)),
                Err(problem) => self.unknown(format!("SQL that {problem}"), span),
            }
        }
        if self.language == Language::Python && !client.is_empty() { database.clone() } else { ANY }
    }

    pub(super) fn drop_all(&mut self, call: &Call) -> Value {
        let database = call.args.get(1).or(call.keyword("bind")).or(call.args.first()).unwrap_or(&ANY);
        let location = if let Value::Database(_, location) = database { location } else { database };
        let act =
            Act::Change { kind: EffectKind::Delete(Removal::Whole), what: "every table".to_owned(), is_sweeping: true };
        self.perform(act, true, location, call.span);
        ANY
    }

    fn perform(&mut self, act: Act, is_known: bool, location: &Value, span: Span) {
        let file = if let Value::Path(_) = location { Some(self.target(location, true)) } else { None };
        let place = file.as_ref().and_then(Target::place);
        let is_scratch =
            *location == Value::Null || place.is_some_and(|place| review::is_scratch(self.cx, &place.real));
        let database = match (place, location.known()) {
            (Some(place), _) => self.cx.workspace.show(&place.real),
            (None, Some(address)) => format!("the database at {}", address.rsplit('@').next().unwrap_or(address)),
            (None, None) => "a database".to_owned(),
        };
        let is_change = matches!(act, Act::Change { .. });
        if let Stance::Reviewing(review) = self.stance {
            if is_scratch || !self.is_alarming(review, &act, location, place, span) {
                return;
            }
        } else if !is_known && !is_change || is_scratch && matches!(act, Act::Change { .. } | Act::Query) {
            return;
        }
        if let (Some(file), true) = (file, is_change && self.stance.is_lenient()) {
            self.emit(EffectKind::Write(Writing::Edit, Data::Opaque), file, span);
        }
        self.at(span, |cx, span| act.report(cx, "", &database, span));
    }

    /// Whether a review reports an act on the database at `location`, which is the file at `place` if it is one.
    fn is_alarming(&self, review: &Review, act: &Act, location: &Value, place: Option<&Place>, span: Span) -> bool {
        let Act::Change { is_sweeping, .. } = act else { return false };
        let is_outside = place.is_some_and(|place| !place.real.starts_with(self.cx.workspace.project()));
        let is_remote = !matches!(location, Value::Path(_)) && location.known().is_some_and(review::is_remote_database);
        let is_for_tests = match location.known() {
            Some(address) => review::names_test_database(address.rsplit('/').next().unwrap_or(address)),
            None => *location == Value::Data(Origin::Fixture) || review.has_test_database,
        };
        let is_expected = is_for_tests || place.is_none() && review.is_existing_test || review.is_rollback(span);
        let is_users_own =
            review.is_test && !review.is_existing_test && place.is_some_and(|place| place.real.is_file());
        is_outside || is_remote || is_users_own && !is_for_tests || *is_sweeping && !is_expected
    }
}
