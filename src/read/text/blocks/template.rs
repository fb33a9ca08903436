//! Learns the fast path's template from one drawn grid.

use super::framing::Content;
use super::join_rows;
use crate::detect::layout::blocks::{BlockLayout, LineKind};
use crate::grid::{BoxShape, Role};
use crate::lines::lines;
use crate::read::text::template::{Blanks, CellPattern, Follower, Framing, Piece, Template, Use, Variable};
use crate::records::Binding;

/// A title with a longer number could pass for a row.
const LONGEST_NUMBER: usize = 6;

/// So many of the first blocks are tried.
const BLOCKS_TRIED: usize = 16;

/// `text` has the first blocks of the input.
pub fn template_of_blocks(text: &[u8], layout: &BlockLayout, binding: &Binding) -> Option<Template> {
    let (mut blocks, mut rows, mut at) = (Vec::new(), Vec::new(), 0);
    while blocks.len() < BLOCKS_TRIED
        && let Some(block) = layout.block(text, at, false, &mut rows)
    {
        blocks.push(&text[at..block.end]);
        at = block.end;
    }
    // The first has nothing between it and a grid before it.
    Template::choose(blocks.get(1..)?, |block| template_of(block, layout, binding))
}

/// `text` is a block with the lines that lead up to it.
fn template_of(text: &[u8], layout: &BlockLayout, binding: &Binding) -> Option<Template> {
    // Two copies show that a block ends where the template does, if another like it follows.
    let (twice, mut rows, mut joined) = (text.repeat(2), Vec::new(), Vec::new());
    let block = layout.block(&twice, 0, true, &mut rows)?;
    let Content::Rows(count) = block.content else { return None };
    let is_set_apart = block.start > 0 || !layout.grids_stand_apart;
    if block.end != text.len() || block.copied_from != 0 || !is_set_apart || !text.ends_with(b"\n") {
        return None;
    }
    let role = Role::BOTH.into_iter().find(|&role| binding.fields_of(role).is_some())?;
    let (above, drawing) = text.split_at(block.start);
    if !binding.suits_templates() || binding.others.finds_grid(above) {
        return None;
    }
    let reading = join_rows(&rows[..count], &layout.style, &mut joined).read(binding.spelling());
    let mut pieces = pieces_above(above, layout)?;
    pieces.push(Piece::Spelled(role, CellPattern::of(drawing, reading.grid()?, Blanks::ZeroOrDot, true)?));
    let framing = Framing {
        lines_before: block.skipped,
        skipped: block.skipped,
        lines: block.lines,
        follower: Follower::SameShape,
    };
    Template::new(pieces, framing, binding)
}

/// The lines above a grid are fixed text, but for one number in a title such as `Grid 01`.
fn pieces_above<'t>(above: &'t [u8], layout: &BlockLayout) -> Option<Vec<Piece<'t>>> {
    let Some(start) = above.iter().position(u8::is_ascii_digit) else { return Some(vec![Piece::Text(above)]) };
    let end = start + above[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let title = lines(above).find(|line| line.next > start)?.text;
    let has_word = title.iter().filter(|byte| byte.is_ascii_alphabetic()).count() >= 3;
    let is_only_number =
        !above[end..].iter().any(u8::is_ascii_digit) && !title.iter().any(|byte| b"._-".contains(byte));
    let is_title = has_word && layout.style.classify(title) == LineKind::Prose;
    if !is_title || !is_only_number || layout.style.spelling.shape != BoxShape::CLASSIC {
        return None;
    }
    let number = Piece::Variable(Variable::Digits, Use::at_most(LONGEST_NUMBER));
    Some(vec![Piece::Text(&above[..start]), number, Piece::Text(&above[end..])])
}
