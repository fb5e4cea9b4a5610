//! An estimate of what a text costs a model. Each has a tokenizer of its own, so this errs on the high side.

/// In quarters of a token. Some tokenizers give each digit a token, and a rare Chinese character two.
fn cost_of(character: char) -> usize {
    match character {
        'a'..='z' | 'A'..='Z' | ' ' => 1,
        '0'..='9' => 4,
        _ if character.is_ascii() => 2,
        _ => 5,
    }
}

pub fn tokens_in(text: &str) -> usize {
    text.chars().map(cost_of).sum::<usize>().div_ceil(4)
}

/// As much of the text's start as `most_tokens` pay for.
pub fn start_of(text: &str, most_tokens: usize) -> &str {
    let mut cost = 0;
    for (at, character) in text.char_indices() {
        cost += cost_of(character);
        if cost > most_tokens * 4 {
            return &text[..at];
        }
    }
    text
}
