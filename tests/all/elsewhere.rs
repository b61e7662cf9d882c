//! Blocks that are computed somewhere else, and reach a checkpoint or an audit as text.

use std::ops::ControlFlow::{Break, Continue};

use crate::common::Folder;
use queencount::{
    Audit, AuditScope, Batch, Checkpoint, Counter, Error, Header, Ledger, Method, Problem,
    Question, Remaining, Run, Shard,
};

/// It has 55 blocks, and the total 14200.
fn open(folder: &Folder) -> Checkpoint {
    let problem = Problem::plain(12, Question::Total).unwrap();
    Counter::new()
        .with_method(Method::Backtrack)
        .open_checkpoint(folder.path("q"), &problem)
        .unwrap()
}

/// What a worker does, with nothing but text going in and coming out.
fn compute(ledger: &Ledger, blocks: &[u64], run: &Run) -> Batch {
    let plan = ledger.header().to_string().parse::<Header>().unwrap().plan().unwrap();
    let batch = Counter::new().compute(&plan, blocks, run, |_| Continue(())).unwrap();
    serde_json::from_str(&serde_json::to_string(&batch).unwrap()).unwrap()
}

fn remaining(checkpoint: &Checkpoint, shard: &str) -> Vec<u64> {
    Remaining::of(checkpoint.ledger(), shard.parse().unwrap(), None).map(|it| it.0).collect()
}

#[test]
fn a_discredited_run_loses_all_but_its_confirmed_blocks_for_good() {
    let (folder, [honest, liar]) = (Folder::new(), [(); 2].map(|()| Counter::new().new_run()));
    let mut checkpoint = open(&folder);
    let half = remaining(&checkpoint, "0/2");
    assert!(half.iter().all(|&block| Shard::new(0, 2).unwrap().holds(block)));
    let mut lies = compute(checkpoint.ledger(), &half, &liar);
    lies.records.iter_mut().filter(|it| it.block != half[0]).for_each(|it| it.subtotal.total += 2);
    for _copy in 0..2 {
        assert_eq!(checkpoint.add(lies.clone()), Ok(vec![]));
    }
    assert_eq!((folder.records("q").len(), remaining(&checkpoint, "0/2")), (half.len(), vec![]));

    let again = compute(checkpoint.ledger(), &half[..2], &honest);
    assert_eq!(checkpoint.add(again), Ok(vec![half[1]]));
    assert_eq!(checkpoint.ledger().confirmations(), 1);
    assert_eq!(checkpoint.discredit(Some(liar.id)).unwrap().len(), half.len() - 2);
    assert_eq!(checkpoint.add(lies), Ok(vec![]));
    assert!(!folder.text("q").contains(&liar.id.to_string()));

    let rest = remaining(&checkpoint, "0/1");
    assert_eq!(rest.len(), 53);
    checkpoint.add(compute(checkpoint.ledger(), &rest, &honest)).unwrap();
    drop(checkpoint);
    assert_eq!(folder.expect(0, "merge q").0, "14200\n");
}

#[test]
fn an_audit_takes_its_blocks_from_anywhere() {
    let folder = Folder::new();
    folder.expect(0, "12 --method backtrack --checkpoint good");
    folder.alter("good", "bad", &[(5, 2), (9, -2)]);
    let scope = AuditScope { all: true, ..AuditScope::default() };
    let mut audit = Audit::begin(Ledger::read([folder.path("bad")]).unwrap(), scope, None).unwrap();
    for blocks in audit.unchecked().collect::<Vec<_>>().chunks(20) {
        assert_eq!(audit.report().outcome, "stopped");
        audit.add(compute(audit.ledger(), blocks, &Counter::new().new_run())).unwrap();
    }
    let report = audit.report();
    let wrong: Vec<u64> = report.mismatches.iter().map(|it| it.block.0).collect();
    assert_eq!((report.outcome, wrong), ("failed", vec![5, 9]));
}

#[test]
fn what_the_plan_cannot_have_is_refused_on_both_sides() {
    let (folder, run) = (Folder::new(), Counter::new().new_run());
    let mut checkpoint = open(&folder);
    let header = checkpoint.ledger().header();
    for (from, to) in [("plan=1", "plan=99"), ("backtrack", "magic"), ("units=55", "units=56")] {
        let text = header.to_string().replace(from, to);
        let error = text.parse::<Header>().and_then(|it| it.plan()).err().unwrap().to_string();
        assert!(error.contains("lacks the plan") && error.contains(to), "{error}");
    }
    let outcome = Counter::new().compute(&header.plan().unwrap(), &[55], &run, |_| Break(()));
    assert!(matches!(outcome, Err(Error::Unsupported(_))));
    for record in ["55 0 avx2", "3 2:1,1 avx2"] {
        let batch = Batch { run: run.clone(), records: vec![record.parse().unwrap()] };
        assert!(matches!(checkpoint.add(batch), Err(Error::Inconsistent(_))), "{record}");
    }
    assert_eq!(folder.records("q").len(), 0);
}
