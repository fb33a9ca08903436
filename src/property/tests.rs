use strum::VariantArray;

use super::*;
use crate::grid::{ClassicGrid, Grid, Spelling};
use crate::kernel::Kernel;

const PUZZLE: &str = "000020380500084097000000005040900103600000070000361000905007002002000000381000000";
const SOLUTION: &str = "197526384536184297824793615248975163613842579759361428965417832472638951381259746";
const SIX_SOLUTIONS: &str = "420010008050407901710006000000700000090004000630859000071000340900042080004570200";
const EXTREME: &str = "200600004000000080075030900300780000000020000000003540060200008702040091800001005";

fn grid(text: &str) -> Grid {
    Grid::from_classic(ClassicGrid::from_plain(text.as_bytes()).unwrap())
}

fn facts_of(records: &[(Option<&str>, Option<&str>)], properties: &[Property], count_to: u32) -> Facts {
    let mut facts = Facts::new("bank.csv", Spelling::default());
    for (puzzle, solution) in records {
        facts.push(puzzle.map(grid).as_ref(), solution.map(grid).as_ref());
    }
    facts.work_out(Kernel::default(), Work::of(properties.iter().copied(), count_to)).unwrap();
    facts
}

fn column(facts: &Facts, property: Property) -> Vec<String> {
    let text = |record| facts.value(property, record).map(|value| value.to_string()).unwrap_or_default();
    (0..facts.records()).map(text).collect()
}

#[test]
fn each_property_has_the_same_values_alone_and_beside_the_others() {
    let conflict = format!("11{}", "0".repeat(79));
    let records = [
        (None, None),
        (Some(PUZZLE), None),
        (Some(SIX_SOLUTIONS), None),
        (Some(&*conflict), None),
        (Some(EXTREME), Some(SOLUTION)),
        (None, Some(SOLUTION)),
    ];
    let all = facts_of(&records, Property::VARIANTS, 5);
    assert_eq!(column(&all, Property::File), ["bank.csv"; 6]);
    assert_eq!(column(&all, Property::Clues), ["", "26", "32", "2", "26", ""]);
    assert_eq!(column(&all, Property::Solution), ["", SOLUTION, "", "", SOLUTION, SOLUTION]);
    assert_eq!(column(&all, Property::SolutionCount), ["", "1", "5", "0", "1", ""]);
    assert_eq!(column(&all, Property::Rating), ["", "1.2", "", "", "", ""]);
    assert_eq!(column(&all, Property::Technique), ["", "hidden-single", "", "", "", ""]);
    assert_eq!(column(&all, Property::Level), ["", "easy", "", "", "extreme", ""]);
    let forms = column(&all, Property::Minlex);
    assert!(forms[3] == format!("{}11", "0".repeat(79)) && forms[5].starts_with("123456789"), "{forms:?}");

    for &property in Property::VARIANTS {
        assert_eq!(column(&facts_of(&records, &[property], 5), property), column(&all, property), "{property}");
        let has_its_type = |value| match value {
            PropertyValue::Text(_) => property.value_type() == ValueType::Text,
            PropertyValue::Integer(_) => property.value_type() == ValueType::Integer,
            PropertyValue::Decimal(_) => property.value_type() == ValueType::Decimal,
            PropertyValue::Grid(_) => property.value_type() == ValueType::Grid,
        };
        assert!(all.value(property, 1).is_some_and(has_its_type), "{property}");
    }
}

#[test]
fn a_record_with_a_solution_is_not_solved_for_it() {
    let facts = facts_of(&[(Some(PUZZLE), Some(SOLUTION)), (Some(PUZZLE), None)], &[Property::Solution], 2);
    assert_eq!([0, 1].map(|record| facts.answer(record).is_some()), [false, true]);
}

#[test]
fn sizes_are_refused_by_name() {
    let sides = |property: Property| -> Vec<usize> {
        let fits = |&side: &usize| property.verify(BoxShape::of_side(side).unwrap(), true).is_ok();
        [4, 6, 9, 16, 25].into_iter().filter(fits).collect()
    };
    assert_eq!(sides(Property::Clues), [4, 6, 9, 16, 25]);
    assert_eq!(sides(Property::SolutionCount), [4, 6, 9, 16]);
    assert_eq!(sides(Property::Minlex), [4, 9]);
    assert_eq!(sides(Property::Level), [9]);
    let refusal = Property::Rating.verify(BoxShape::of_side(6).unwrap(), true).unwrap_err();
    assert_eq!(refusal.message, "these are 6x6 grids, and @rating works only on 9x9 ones");
}
