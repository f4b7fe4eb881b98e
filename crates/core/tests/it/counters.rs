use automode_core::{Breaker, DenialLimits, Denials, Mode, ModeState, Timestamp};

#[test]
fn the_third_in_a_row_and_the_twentieth_in_all_reach_a_limit() {
    let limits = DenialLimits::default();
    let two = Denials::default().denied().denied();
    assert_eq!(two.reached(limits), None);
    assert!(two.denied().reached(limits).unwrap().contains("in a row"));
    assert_eq!(two.allowed().denied().reached(limits), None);

    let nineteen = (0..19).fold(Denials::default(), |denials, _| denials.denied().allowed());
    assert_eq!(nineteen.reached(limits), None);
    assert!(nineteen.denied().reached(limits).unwrap().contains("20 calls"));
}

#[test]
fn the_breaker_opens_admits_one_trial_and_closes() {
    let mut breaker = Breaker::default();
    for _ in 0..3 {
        assert!(breaker.admit(Timestamp(100_000)));
        breaker.fail(Timestamp(100_000));
    }
    assert!(!breaker.admit(Timestamp(129_000)));
    assert!(breaker.admit(Timestamp(130_000)));
    assert!(!breaker.admit(Timestamp(130_001)));
    assert!(breaker.admit(Timestamp(5)), "a clock that was set back");
    breaker.succeed();
    assert!(breaker.admit(Timestamp(6)) && !breaker.is_open());
}

#[test]
fn the_kill_switch_beats_the_flag_which_beats_the_choice() {
    let off = ModeState { chosen: Mode::Off, ..ModeState::default() };
    assert_eq!(ModeState::default().active(), Mode::Auto);
    assert_eq!(off.active(), Mode::Off);
    assert_eq!(ModeState { requested_by_flag: true, ..off }.active(), Mode::Auto);
    assert_eq!(ModeState { requested_by_flag: true, circuit_broken: true, chosen: Mode::Auto }.active(), Mode::Off);
}
