//! A few battles of `cargo bench --bench soak`.

#[path = "../../benches/soak/trial.rs"]
mod trial;

#[test]
fn generated_battles_end_sound_with_random_orders_and_across_a_save() {
    for number in [0, 1, 3, 6, 10, 30] {
        let trial = trial::Trial::numbered(number);
        assert_eq!(trial.run(), Ok(()), "battle {number} ({trial})");
    }
}
