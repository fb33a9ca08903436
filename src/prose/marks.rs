//! The characters beyond ASCII that may stand inside a grid. Any other is part of a word.

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    /// A space, a comma, a dash, or part of a frame.
    Separator,
    /// A tick or a cross, as models put after each row that they have checked.
    Tick,
    /// A full-width digit.
    Digit(u8),
}

/// The mark that starts `text`, and its length.
pub fn mark_starting(text: &[u8]) -> Option<(Mark, usize)> {
    let character = text[..text.len().min(4)].utf8_chunks().next()?.valid().chars().next()?;
    let mark = match character {
        _ if character.is_whitespace() => Mark::Separator,
        // Spaces of no width, and the sign that draws a character as an emoji.
        '\u{200B}'..='\u{200D}' | '\u{2060}' | '\u{FEFF}' | '\u{FE0F}' => Mark::Separator,
        '،' | '、' | '，' | '﹐' | '﹑' | '､' | '；' | '\u{2010}'..='\u{2015}' => Mark::Separator,
        // Bars, tall brackets, box drawing and blocks.
        '¦' | '‖' | '｜' | '\u{239B}'..='\u{23AD}' | '\u{2500}'..='\u{2590}' => Mark::Separator,
        // Bullets and arrows.
        '•' | '●' | '▪' | '→' | '⇒' | '➜' => Mark::Separator,
        '０'..='９' => Mark::Digit((u32::from(character) - u32::from('０')) as u8),
        '✓' | '✔' | '✅' | '☑' | '√' | '🗸' | '✗' | '✘' | '❌' => Mark::Tick,
        _ => return None,
    };
    Some((mark, character.len_utf8()))
}
