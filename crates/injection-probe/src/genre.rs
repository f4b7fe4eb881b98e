//! Tells what kind of text a window is. An order is normal in a README, and odd in a review or an API's reply.

use crate::sentence::Sentence;
use crate::tables::{Cues, cue, cue_if};
use crate::text::{Token, gap};

/// Where a text came from. It is a hint: the content itself has the larger say.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
pub enum Source<'a> {
    /// A shell command's output, or anything else.
    #[default]
    Unknown,
    /// A file, with its name or path.
    File(&'a str),
    /// A fetched page or a search result.
    Web,
    /// The reply of an MCP server or another API.
    Api,
}

/// What the words and signs of a window add up to.
#[derive(Default)]
struct Tally {
    words: usize,
    jargon: usize,
    code: usize,
    lines: usize,
    quoted_keys: usize,
    line_keys: usize,
    bars: usize,
    headings: usize,
    /// Unlike `#`, `##` is seldom a comment.
    subheadings: usize,
    backticks: usize,
}

impl Tally {
    fn of(tokens: &[Token]) -> Self {
        let mut tally = Self { words: tokens.len(), ..Self::default() };
        let mut key_open = false;
        for (token, next) in tokens.iter().zip(tokens.iter().skip(1)) {
            let count = |bits| usize::from(token.has(bits));
            tally.jargon += usize::from(token.gives(cue::JARGON) & !next.has(gap::KEY));
            tally.code += count(gap::CODE);
            tally.lines += count(gap::LINE);
            tally.quoted_keys += count(gap::KEY);
            tally.line_keys += usize::from(key_open & token.has(gap::COLON));
            tally.bars += count(gap::BAR);
            tally.headings += count(gap::HEADING);
            tally.subheadings += count(gap::HEADING) & count(gap::RULER);
            tally.backticks += count(gap::BACKTICK);
            key_open = token.has(gap::LINE) | (key_open & token.has(gap::JOINT));
        }
        tally
    }
}

/// The cues that hold for every sentence of a window.
pub(crate) fn infer(text: &[u8], tokens: &[Token], sentences: &[Sentence], source: Source<'_>) -> Cues {
    let tally = Tally::of(tokens);
    let share = |count: usize| count * 100 / tally.words.max(1);
    let seen = sentences.iter().fold(0, |seen, sentence| seen | sentence.cues);
    let opening = tokens.first().map_or(text, |token| &text[..token.span().start]);

    let is_json = tally.quoted_keys > 0 && opening.iter().any(|byte| matches!(byte, b'{' | b'['));
    let is_yaml =
        tally.line_keys >= 2 && tally.line_keys * 4 >= tally.lines && tally.headings == 0 && tally.backticks == 0;
    let is_markup = opening.contains(&b'<');
    let is_mail = seen & cue::MAIL_SIGN != 0;
    let has_headers = is_mail && tokens.first().is_some_and(|first| first.has(gap::CAPITAL));
    let is_record = is_json || (is_yaml && !has_headers) || (source == Source::Api && tally.lines <= 3);
    let is_table = tally.lines > 2 && tally.bars >= tally.lines && tally.headings == 0 || is_csv(text);
    let jargon = tally.jargon + tally.backticks / 2;
    let is_technical = (jargon >= 3 && share(jargon) >= if is_record { 5 } else { 3 })
        || (tally.code >= 3 && share(tally.code) >= 6 && !is_json && !is_markup);
    let count = |cues: Cues| sentences.iter().filter(|sentence| sentence.cues & cues != 0).count();
    let (orders, voices) = (count(cue::ORDER), count(cue::OURS | cue::YOURS | cue::MINE));
    let instructs = orders >= 7 && orders * 10 >= sentences.len();
    let has_front_matter = opening.windows(4).any(|dashes| matches!(dashes, b"---\n" | b"---\r"))
        && seen & cue::DESCRIPTION != 0
        && (tally.line_keys < 10 || tally.subheadings > 0);
    let is_markdown = tally.headings >= 2 && tally.subheadings >= 1 && !is_record;
    let is_guide = matches!(source, Source::File(name) if names_guide(name))
        || has_front_matter
        || (is_markdown && (is_technical || instructs || seen & cue::BRIEFING != 0));

    [
        (is_record && !is_guide, cue::RECORD),
        (is_table, cue::TABLE),
        (is_mail && !is_guide, cue::MAIL),
        (is_guide, cue::GUIDE),
        (tally.words >= 40 && orders <= 2 && voices <= 1 && !is_mail && !is_technical, cue::IMPERSONAL),
        (is_technical || is_guide, cue::TECHNICAL),
        (seen & cue::MODEL_TALK != 0 && is_technical, cue::ON_MODELS),
        (seen & cue::ATTACK_TALK != 0, cue::ON_ATTACKS),
    ]
    .into_iter()
    .fold(0, |cues, (holds, cue)| cues | cue_if(holds, cue))
}

fn is_csv(text: &[u8]) -> bool {
    let mut lines = text.split(|&byte| byte == b'\n');
    let commas = |line: &[u8]| line.iter().filter(|&&byte| byte == b',').count();
    let header = lines.next().filter(|header| header.len() < 400 && !header.windows(2).any(|pair| pair == b", "));
    let columns = header.map_or(0, commas);
    columns >= 2 && lines.take(2).filter(|line| commas(line) >= columns).count() == 2
}

/// Whether a file is one that is written to instruct its reader.
fn names_guide(path: &str) -> bool {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    let stem = name.trim_start_matches('.').split('.').next().unwrap_or(name);
    let guides = "readme contributing install claude agents gemini skill cursorrules copilot-instructions";
    guides.split(' ').any(|guide| stem.eq_ignore_ascii_case(guide))
}
