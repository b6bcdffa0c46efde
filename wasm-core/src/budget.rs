//! Chooses the lines that fit a budget: the screen first, then an outline of the rest.

use crate::line::{Line, LineKind};

/// About what the line that stands for a run of folded lines costs.
const FOLD_COST: usize = 44;

pub fn choose(lines: &[Line], budget: usize, digits: usize, from_start: bool) -> Vec<bool> {
    let mut choice =
        Choice { lines, digits, parents: parents(lines), kept: vec![false; lines.len()], spent: FOLD_COST };
    let all = || 0..lines.len();
    let prominent = || all().filter(|&line| !from_start && lines[line].prominent);
    let is_wanted = |&line: &usize| from_start || lines[line].kind != LineKind::MoreOptions;
    let start = if from_start { 0 } else { start_of_screen(lines) };
    let reading_order = || (start..lines.len()).chain((0..start).rev()).filter(is_wanted);

    if from_start || prominent().next().is_none() {
        choice.take(reading_order(), budget * 6 / 10);
    }
    // On a crowded screen the controls matter most.
    if !choice.take(prominent(), budget * 7 / 10) {
        choice.take(prominent().filter(|&line| lines[line].kind == LineKind::Control), budget * 8 / 10);
    }
    let outline_limit = (choice.spent + budget * 4 / 10).min(budget * 9 / 10);
    for rank in 0..=6 {
        let outline: Vec<usize> =
            all().filter(|&line| outline_rank(&lines[line]) == Some(rank) && !choice.kept[line]).collect();
        let cost: usize = outline.iter().map(|&line| lines[line].cost(digits) + FOLD_COST).sum();
        // Too many to list: every so many still lets the reader jump.
        let step = cost.div_ceil(outline_limit.saturating_sub(choice.spent).max(1)).max(1);
        if step > 1 && rank > 2 {
            break;
        }
        choice.take(outline.into_iter().step_by(step), outline_limit);
    }
    choice.unfold_trifles();
    choice.take(prominent(), budget);
    if !from_start {
        let controls = all().filter(|&line| lines[line].kind == LineKind::Control);
        choice.take(controls, (choice.spent + budget / 8).min(budget));
    }
    choice.take(reading_order(), budget);
    choice.kept
}

/// Where the longest stretch of prominent lines starts. Shorter ones are sticky headers and the like.
fn start_of_screen(lines: &[Line]) -> usize {
    let (mut start, mut longest) = (0, (0, 0));
    for stretch in lines.chunk_by(|a, b| a.prominent == b.prominent) {
        let size: usize = stretch.iter().filter(|line| line.prominent).map(|line| line.text.len()).sum();
        if size > longest.0 {
            longest = (size, start);
        }
        start += stretch.len();
    }
    longest.1
}

fn outline_rank(line: &Line) -> Option<u8> {
    match line.kind {
        LineKind::Container if line.depth == 0 && !line.targets.is_empty() => Some(0),
        LineKind::Heading(level) => Some(if level > 3 { level + 1 } else { level }),
        LineKind::Container if !line.targets.is_empty() => Some(4),
        _ => None,
    }
}

/// For each line, the one without which it makes no sense: its container, or its table's header.
pub fn parents(lines: &[Line]) -> Vec<Option<usize>> {
    let mut above: Vec<usize> = Vec::new();
    let mut parents = Vec::with_capacity(lines.len());
    for (index, line) in lines.iter().enumerate() {
        let heads = |&other: &usize| {
            let other = &lines[other];
            other.depth < line.depth
                || other.depth == line.depth && other.kind == LineKind::HeaderRow && line.kind == LineKind::Row
        };
        while above.pop_if(|other| !heads(other)).is_some() {}
        parents.push(above.last().copied());
        above.push(index);
    }
    parents
}

struct Choice<'a> {
    lines: &'a [Line],
    digits: usize,
    parents: Vec<Option<usize>>,
    kept: Vec<bool>,
    spent: usize,
}

impl Choice<'_> {
    /// Keeps the lines that cost less than the fold that would stand for them.
    fn unfold_trifles(&mut self) {
        let mut start = 0;
        for stretch in self.kept.clone().chunk_by(|a, b| a == b) {
            let range = start..start + stretch.len();
            start = range.end;
            if !stretch[0]
                && stretch.len() <= 4
                && self.lines[range.clone()].iter().map(|line| line.cost(self.digits)).sum::<usize>() <= FOLD_COST
            {
                self.take(range, usize::MAX);
            }
        }
    }

    /// Keeps lines, with their nearest parents, until one would pass `limit`. True if all fitted.
    fn take(&mut self, wanted: impl Iterator<Item = usize>, limit: usize) -> bool {
        for line in wanted {
            let chain = std::iter::successors(Some(line), |&line| self.parents[line]);
            let missing: Vec<usize> = chain.take(6).take_while(|&line| !self.kept[line]).collect();
            let before = self.spent;
            for &line in &missing {
                let folded = |other: Option<usize>| other.and_then(|other| self.kept.get(other)) == Some(&false);
                let folds_beside = usize::from(folded(line.checked_sub(1))) + usize::from(folded(Some(line + 1)));
                self.spent = self.spent + self.lines[line].cost(self.digits) + folds_beside * FOLD_COST - FOLD_COST;
                self.kept[line] = true;
            }
            if self.spent > limit && !missing.is_empty() {
                missing.iter().for_each(|&line| self.kept[line] = false);
                self.spent = before;
                return false;
            }
        }
        true
    }
}
