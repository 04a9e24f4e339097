//! Fitting names into sentences.

pub fn capitalised(word: &str) -> String {
    let mut letters = word.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// A place's name after a sentence's first word: `the bridge` for `The bridge`.
pub fn in_a_sentence(name: &str) -> String {
    name.strip_prefix("The ").map_or(name.into(), |rest| format!("the {rest}"))
}
