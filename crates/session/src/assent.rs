//! Recognises a message that only says "yes".

use automode_core::is_listed;

const WORDS: &str = "yes y yep yeah yup ok okay k sure fine proceed continue approved approve confirm confirmed agreed \
    go do lgtm sí si vale dale adelante claro sim pode oui ouais d'accord vas-y allez-y ja jawohl klar mach weiter \
    да ага ок давай хорошо tak dobrze jasne evet tamam olur devam 是 是的 好 好的 可以 行 对 嗯 确认 继续 同意 \
    はい ええ うん いいよ どうぞ お願いします 네 예 응 그래 좋아 진행해 👍";
const FILLERS: &str = "please ahead it that on for thanks por favor bitte пожалуйста proszę lütfen et";

pub(crate) fn is_bare_yes(text: &str) -> bool {
    if text.len() > 60 || text.contains(['?', '？']) {
        return false;
    }
    let text = text.to_lowercase();
    let words = || text.split(|c: char| c.is_whitespace() || ",.!，。！、".contains(c)).filter(|word| !word.is_empty());
    words().any(|word| is_listed(WORDS, word)) && words().all(|word| is_listed(WORDS, word) || is_listed(FILLERS, word))
}
