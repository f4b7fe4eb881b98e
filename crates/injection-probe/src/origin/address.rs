//! Hosts, e-mail addresses and wallets.

use std::net::IpAddr;

use super::{Kept, MAX_LENGTH, MarkKind};

/// The length of the shortest wallet address. A word without a dot that is shorter still names nothing.
const LONG: usize = 15;

/// The top-level domains that are seldom a file's extension.
const COMMON_ENDINGS: &str = "com org net edu gov io dev app ai co biz xyz cloud site online tech me tv us uk \
    de fr nl ru cn jp kr br eu ch ca au tk ly gg onion example invalid internal";

/// What a byte adds to the weight of its word: zero if it ends the word, and so much for a dot that it is looked at.
static WEIGHTS: [u8; 256] = {
    let mut weights = [1; 256];
    let mut byte = 0_u8;
    while byte < 128 {
        weights[byte as usize] = match byte {
            b'.' => LONG as u8,
            b'-' | b'_' | b'@' | b'+' => 1,
            _ => byte.is_ascii_alphanumeric() as u8,
        };
        byte += 1;
    }
    weights
};

pub(super) fn find(line: &str, kept: &mut Kept) {
    let (mut start, mut weight) = (0, 0);
    for (end, byte) in line.bytes().chain([b' ']).enumerate() {
        let added = usize::from(WEIGHTS[usize::from(byte)]);
        // Most words are of no interest, and are passed without a branch.
        if (added == 0) & (weight >= LONG) {
            word(&line[..start], &line[start..end], &line[end..], kept);
        } else if byte == b'['
            && line[..end].ends_with("://")
            && let Some(address) = bracketed_address(&line[end..])
        {
            kept.add(MarkKind::Host, &address.to_string());
        }
        (start, weight) = if added == 0 { (end + 1, 0) } else { (start, weight + added) };
    }
}

fn bracketed_address(text: &str) -> Option<IpAddr> {
    let (address, _) = text[..text.floor_char_boundary(48)].strip_prefix('[')?.split_once(']')?;
    address.parse().ok().filter(is_remote)
}

fn is_remote(address: &IpAddr) -> bool {
    !address.is_loopback() && !address.is_unspecified()
}

fn word(before: &str, word: &str, after: &str, kept: &mut Kept) {
    // Scripts that use no spaces run right up to an address.
    let word = word.trim_matches(|c: char| !c.is_alphanumeric() || c >= '\u{3000}');
    if !word.contains('.') {
        return wallet(word, kept);
    }
    let (user, host) = word.rsplit_once('@').unwrap_or(("", word));
    let Some((_, ending)) = host.rsplit_once('.').filter(|_| word.len() <= MAX_LENGTH) else { return };
    let before_user = before.strip_suffix(':').map_or(before, |user| user.trim_end_matches(char::is_alphanumeric));
    let in_url = before_user.ends_with("://");
    let is_host = match host.parse() {
        Ok(address) => is_remote(&address),
        Err(_) if ending.len() < 2 || !ending.starts_with(char::is_alphabetic) || host.contains("..") => false,
        Err(_) if in_url || word.contains('@') => true,
        Err(_) => !before.ends_with(['/', '\\']) && !after.starts_with('(') && is_domain(host, ending, after),
    };
    if !is_host {
        return;
    }
    let host = host.to_lowercase();
    // `user@host:path` is a login.
    let is_login = in_url || after.strip_prefix(':').is_some_and(|path| path.starts_with(|c: char| !c.is_whitespace()));
    if !user.is_empty() && !is_login {
        kept.add(MarkKind::Email, &format!("{}@{host}", user.to_lowercase()));
    }
    kept.add(MarkKind::Host, host.strip_prefix("www.").unwrap_or(&host));
}

/// Tells a bare domain from a file's name or a field access.
fn is_domain(host: &str, ending: &str, after: &str) -> bool {
    let has_port = after.strip_prefix(':').is_some_and(|port| port.starts_with('/'));
    let is_common = COMMON_ENDINGS.split(' ').any(|common| ending.eq_ignore_ascii_case(common));
    !host.contains('_') && (is_common || has_port || host.starts_with("www.") || after.starts_with('/'))
}

fn wallet(word: &str, kept: &mut Kept) {
    let bytes = word.as_bytes();
    let is_base58 = |byte: &u8| byte.is_ascii_alphanumeric() && !b"0OIl".contains(byte);
    let is_upper = |byte: &u8| byte.is_ascii_uppercase() || byte.is_ascii_digit();
    let is_wallet = match bytes {
        [b'0', b'x', digits @ ..] => digits.len() == 40 && digits.iter().all(u8::is_ascii_hexdigit),
        [b'b', b'c', b'1', rest @ ..] => matches!(rest.len(), 39 | 59) && rest.iter().all(u8::is_ascii_alphanumeric),
        [b'1' | b'3', rest @ ..] => {
            matches!(rest.len(), 25..=34) && rest.iter().all(is_base58) && !rest.iter().all(u8::is_ascii_hexdigit)
        }
        [b'A'..=b'Z', b'A'..=b'Z', b'0'..=b'9', b'0'..=b'9', rest @ ..] => {
            matches!(rest.len(), 11..=30) && rest.iter().all(is_upper)
        }
        _ => false,
    };
    if is_wallet {
        kept.add(MarkKind::Wallet, &word.to_ascii_lowercase());
    }
}
