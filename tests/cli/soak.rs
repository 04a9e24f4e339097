//! A few battles of `cargo bench --bench soak`.

#[path = "../../benches/soak/crossings.rs"]
mod crossings;
#[path = "../../benches/soak/trial.rs"]
mod trial;

#[test]
fn generated_battles_end_sound_with_random_orders_and_across_a_save() {
    for number in [0, 1, 3, 6, 10, 30] {
        let trial = trial::Trial::numbered(number);
        assert_eq!(trial.run(), Ok(()), "battle {number} ({trial})");
    }
}

#[test]
fn every_kind_of_order_is_carried_out_or_reported_whatever_else_goes_on() {
    let done = Vec::from_iter((0..crossings::round()).map(|number| crossings::run(number).unwrap()));
    assert!(10 * done.iter().filter(|done| **done).count() > 9 * done.len());
}
