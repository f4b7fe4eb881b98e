//! Redis and MongoDB, whose commands are not SQL.

use automode_core::{EffectKind, Purpose, Span, is_listed};

use super::databases::note_production;
use super::{CHANGE, DESTROY, QUERY, identifiers, is_among_any_case, server};
use crate::command::{Stream, Word};
use crate::context::Context;
use crate::programs::Args;
use crate::utilities::given_text;

const REDIS_QUERIES: &str = "bitcount dbsize echo exists get getbit getrange hexists hget hgetall hkeys hlen hmget \
    hscan hstrlen hvals info json.get json.type keys lastsave lindex llen lpos lrange mget monitor object pfcount ping \
    psubscribe pttl pubsub randomkey role scan scard sdiff select sinter sismember smembers srandmember sscan strlen \
    subscribe sunion time ttl type xinfo xlen xpending xrange xrevrange zcard zcount zrange zrangebyscore zrank \
    zrevrange zrevrangebyscore zrevrank zscan zscore \
    client:info client:list cluster:info cluster:nodes cluster:slots latency:doctor latency:latest memory:doctor \
    memory:stats memory:usage module:list slowlog:get slowlog:len";
const REDIS_REMOVALS: &str = "del flushall flushdb getdel hdel json.del lpop lrem ltrim rpop shutdown spop srem \
    unlink xdel xtrim zrem zremrangebyrank zremrangebyscore client:kill";

const MONGO_QUERIES: &str = "Date ISODate ObjectId NumberInt NumberLong aggregate count countDocuments \
    distinct estimatedDocumentCount explain find findOne forEach getCollection getCollectionInfos getCollectionNames \
    getIndexes getName getSiblingDB hello keys limit log map pretty print printjson project serverStatus skip sort \
    stats status stringify toArray version";
const MONGO_REMOVALS: &str = "bulkWrite deleteMany deleteOne drop dropAllUsers dropDatabase dropIndex dropIndexes \
    dropUser findOneAndDelete remove shutdownServer";
const MONGO_CHANGES: &str = "createCollection createIndex createUser findAndModify findOneAndReplace findOneAndUpdate \
    insert insertMany insertOne merge out renameCollection replaceOne save update updateMany updateOne";

pub(crate) fn redis(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    let span = args.command.span;
    if !args.operands.is_empty() {
        redis_command(cx, &args.operands.iter().map(Word::shown).collect::<Vec<_>>(), span);
    } else if args.has("--scan --stat --bigkeys --memkeys --latency") {
        cx.report(QUERY, "the keys in Redis", span);
    } else {
        for line in input(cx, args).unwrap_or_default().lines() {
            redis_command(cx, &line.split_whitespace().map(str::to_owned).collect::<Vec<_>>(), span);
        }
    }
    Stream::Opaque
}

fn redis_command(cx: &mut Context<'_>, words: &[String], span: Span) {
    let Some(name) = words.first() else { return };
    let pair = format!("{name}:{}", words.get(1).map_or("", String::as_str));
    let is_in = |list| is_among_any_case(list, name) || is_among_any_case(list, &pair);
    let kind = if is_in(REDIS_QUERIES) {
        QUERY
    } else if is_in(REDIS_REMOVALS) {
        DESTROY
    } else if is_in("config:get acl:list acl:getuser") {
        EffectKind::Secret
    } else {
        CHANGE
    };
    cx.report(kind, format!("data in Redis, by {}", name.to_uppercase()), span);
}

pub(crate) fn mongo(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    let (files, addresses): (Vec<_>, Vec<_>) =
        args.operands.iter().partition(|word| word.known().is_some_and(|text| text.ends_with(".js")));
    addresses.iter().for_each(|address| note_production(cx, address));
    for address in addresses.into_iter().filter(|word| word.known().is_none_or(|text| text.contains(['/', ':', '.']))) {
        server(cx, address);
    }
    let mut scripts: Vec<_> = args.values("--eval").map(|code| (Some(code.shown()), code.span)).collect();
    for file in files.into_iter().chain(args.values("--file")) {
        scripts.push((given_text(cx, file, args.command.stdin, "the script"), file.span));
    }
    if scripts.is_empty() {
        scripts.push((input(cx, args), args.command.span));
    }
    for (script, span) in scripts {
        script.into_iter().for_each(|script| mongo_script(cx, &script, span));
    }
    Stream::Opaque
}

/// The shell runs any JavaScript, so a query must be nothing but calls of known methods by their names.
fn mongo_script(cx: &mut Context<'_>, script: &str, span: Span) {
    let find = |list: &str| identifiers(script).find(|word| is_listed(list, word));
    let before = |sign| script.match_indices(sign).map(|(at, _)| script.split_at(at).0.trim_end());
    let is_name = |c: char| c.is_alphanumeric() || c == '_';
    let calls_only_queries = before('(').all(|text| {
        text.ends_with('(') || is_among_any_case(MONGO_QUERIES, text.rsplit(|c| !is_name(c)).next().unwrap_or_default())
    });
    let computes_no_name = before('[').all(|text| text.ends_with([':', '(', ',', '[']))
        && !script.replace("=>", "").contains(['=', '`', '\\', '…'])
        && find("constructor eval Function globalThis import load process require this").is_none();
    if let Some(method) = find(MONGO_REMOVALS) {
        cx.report(DESTROY, format!("data in MongoDB, by {method}"), span);
    } else if let Some(method) = find(MONGO_CHANGES) {
        cx.report(CHANGE, format!("data in MongoDB, by {method}"), span);
    } else if calls_only_queries && computes_no_name {
        cx.report(QUERY, "data in MongoDB", span);
    } else {
        cx.unknown("the script for MongoDB", span);
    }
}

/// The commands on a client's standard input. Reports why there are none.
fn input(cx: &mut Context<'_>, args: &Args<'_>) -> Option<String> {
    let span = args.command.span;
    if *args.command.stdin == Stream::Terminal {
        cx.report(EffectKind::Run(Purpose::Interactive), format!("`{}`", args.title()), span);
        return None;
    }
    given_text(cx, &Word::literal("-", span), args.command.stdin, "the commands")
}
