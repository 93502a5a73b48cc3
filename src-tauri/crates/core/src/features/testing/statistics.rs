//! What can be concluded from runs. The unit is the case: its repeats sharpen its own rate, and add no evidence.

use crate::api::{ArmComparison, TestVerdict};

/// Equal versions get a verdict at most this often.
const ALPHA: f64 = 0.05;

/// The normal quantile for 95%.
const Z: f64 = 1.96;

/// Differences are counted in these parts of 1, which is exact for up to six repeats.
const PARTS: f64 = 60.0;

/// The mean of the cases' pass rates, and Wilson's interval as if each case were one run.
pub fn rate_with_interval(rates: &[f64]) -> [f64; 3] {
    let count = rates.len() as f64;
    let rate = rates.iter().sum::<f64>() / count;
    let weight = Z * Z / count;
    let middle = (rate + weight / 2.0) / (1.0 + weight);
    let reach = Z * ((rate * (1.0 - rate) + weight / 4.0) / count).sqrt() / (1.0 + weight);
    [rate, (middle - reach).clamp(0.0, rate), (middle + reach).clamp(rate, 1.0)]
}

/// An exact permutation test on each case's difference: with equal versions, either sign is as likely.
pub fn compare(differences: &[f64]) -> ArmComparison {
    let parts: Vec<_> = differences.iter().map(|it| (it * PARTS).round() as i64).collect();
    // The chance of each sum of the sizes that come out positive.
    let mut chances = vec![1.0];
    for size in parts.iter().map(|it| it.unsigned_abs() as usize).filter(|size| *size > 0) {
        let mut next = vec![0.0; chances.len() + size];
        for (sum, chance) in chances.iter().enumerate() {
            next[sum] += chance / 2.0;
            next[sum + size] += chance / 2.0;
        }
        chances = next;
    }
    let gained: i64 = parts.iter().filter(|it| **it > 0).sum();
    let lost: i64 = -parts.iter().filter(|it| **it < 0).sum::<i64>();
    let p = f64::min(1.0, 2.0 * chances[..=gained.min(lost) as usize].iter().sum::<f64>());
    let count = |sign: i64| parts.iter().filter(|it| it.signum() == sign).count();
    let verdict = match p <= ALPHA {
        true if gained > lost => TestVerdict::Better,
        true => TestVerdict::Worse,
        false => TestVerdict::NotEnoughRuns,
    };
    ArmComparison { verdict, better: count(1), worse: count(-1), same: count(0), p }
}

/// A gain in trigger cases must not hide that the tasks broke, or the other way round. So with both kinds, "worse"
/// has three chances, each with a third of its share of [`ALPHA`].
pub fn compare_with_parts(all: &[f64], parts: [&[f64]; 2]) -> ArmComparison {
    let whole = compare(all);
    if parts.iter().any(|part| part.is_empty()) {
        return whole;
    }
    let losses =
        [all, parts[0], parts[1]].map(compare).into_iter().filter(|it| it.verdict == TestVerdict::Worse);
    match losses.map(|loss| loss.p * 3.0).min_by(f64::total_cmp) {
        Some(p) if p <= ALPHA => ArmComparison { verdict: TestVerdict::Worse, p, ..whole },
        Some(p) => ArmComparison { verdict: TestVerdict::NotEnoughRuns, p, ..whole },
        None => whole,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use fastrand::Rng;

    /// None if every run was an error.
    fn observed(rng: &mut Rng, chance: f64, repeats: usize, errors: f64) -> Option<f64> {
        let counted = (0..repeats).filter(|_| rng.f64() >= errors).count();
        let passed = (0..counted).filter(|_| rng.f64() < chance).count();
        (counted > 0).then(|| passed as f64 / counted as f64)
    }

    /// How often each of "better" and "worse" is said. `chances` gives one case's chance on either arm.
    fn verdicts(cases: usize, repeats: usize, errors: f64, chances: fn(&mut Rng) -> [f64; 2]) -> [f64; 2] {
        const TESTS: usize = 1000;
        let mut rng = Rng::with_seed(20);
        let mut one_test = || {
            let difference = |_| {
                let [old, new] = chances(&mut rng).map(|chance| observed(&mut rng, chance, repeats, errors));
                Some(new? - old?)
            };
            let all: Vec<_> = (0..cases).filter_map(difference).collect();
            // Those with errors stand for a mix of trigger cases and tasks.
            let (tasks, triggers) = all.split_at(if errors > 0.0 { all.len() / 2 } else { 0 });
            compare_with_parts(&all, [tasks, triggers]).verdict
        };
        let all: Vec<_> = (0..TESTS).map(|_| one_test()).collect();
        [TestVerdict::Better, TestVerdict::Worse]
            .map(|it| all.iter().filter(|verdict| **verdict == it).count() as f64 / TESTS as f64)
    }

    #[test]
    fn equal_versions_get_a_verdict_at_most_once_in_twenty() {
        let worlds: [fn(&mut Rng) -> [f64; 2]; 4] = [
            |_| [0.5; 2],
            |rng| [rng.f64(); 2],
            |rng| [if rng.bool() { 0.95 } else { 0.1 }; 2],
            // As good on the whole, and each sure of other cases. Counting runs would be fooled by this.
            |rng| [rng.bool(), rng.bool()].map(f64::from),
        ];
        for (world, chances) in worlds.into_iter().enumerate() {
            for (cases, repeats, errors) in
                [(3, 30, 0.0), (8, 3, 0.0), (20, 3, 0.0), (20, 3, 0.3), (30, 1, 0.0)]
            {
                let [better, worse] = verdicts(cases, repeats, errors, chances);
                println!("world {world}, {cases} cases, {repeats} repeats: {:.3}", better + worse);
                assert!(better + worse <= ALPHA, "world {world}, {cases} cases: {better} + {worse}");
            }
        }
    }

    #[test]
    fn a_real_gain_is_mostly_found() {
        let [better, worse] = verdicts(20, 3, 0.0, |_| [0.5, 0.8]);
        println!("{better}");
        assert!(better > 0.85 && worse == 0.0, "{better} {worse}");
    }

    #[test]
    fn six_cases_are_the_fewest_that_can_decide() {
        assert_eq!(compare(&[1.0; 5]).verdict, TestVerdict::NotEnoughRuns);
        assert_eq!((compare(&[1.0; 6]).verdict, compare(&[1.0; 6]).p), (TestVerdict::Better, 2.0 / 64.0));
        assert_eq!(compare(&[-1.0, -0.5, -0.5, -1.0, -1.0, -0.5, 0.0]).verdict, TestVerdict::Worse);
        assert_eq!(compare(&[]).p, 1.0);
    }

    #[test]
    fn better_triggers_do_not_hide_broken_tasks() {
        let (triggers, tasks) = ([1.0; 30], [-1.0; 7]);
        let all = [&triggers[..], &tasks].concat();
        assert_eq!(compare_with_parts(&all, [&triggers, &tasks]).verdict, TestVerdict::Worse);
    }

    #[test]
    fn the_interval_is_wilsons() {
        let rates = [1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 0.0, 0.0];
        assert_eq!(rate_with_interval(&rates).map(|it| (it * 1000.0).round()), [800.0, 490.0, 943.0]);
    }
}
