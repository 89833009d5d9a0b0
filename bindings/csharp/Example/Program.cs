// Throws hammers, each a handle with a head under it, and records that for `lockstep verify`.
using System;
using Lockstep;
using Lockstep.Components;

using var world = new World();
using var recorder = new Recorder(world, args.Length > 0 ? args[0] : "hammers.lsr");
var stage = new Stage(world);
stage.Root.Add(new SceneNode(1, "ground")).Colliders.Add(new Collider(ShapeDef.Plane()));

var random = new FixedRandom(7);
for (int i = 0; i < 10; ++i)
{
    SceneNode hammer = stage.Root.Add(new SceneNode((ulong)(100 + i), $"hammer {i}"));
    hammer.Position = new FixedVec3(Fixed.Ratio(i, 4), 2 + i, 0);
    hammer.Rigidbody = new Rigidbody { Mass = 3 };
    hammer.Rigidbody.Def.AngularVelocity = (Vec3)new FixedVec3(random.NextFixed(-5, 5), 0, 2);
    hammer.Colliders.Add(new Collider(ShapeDef.Capsule(0.03f, 0.3f)));

    SceneNode head = hammer.Add(new SceneNode { Position = new FixedVec3(0, Fixed.Parse("0.3"), 0) });
    head.Colliders.Add(new Collider(ShapeDef.Box(0.12f, 0.05f, 0.05f)));
    head.Colliders[0].Def.Flags = Ls.ShapeHitEvents;
}
stage.Sync();

int blows = 0;
for (int step = 0; step < 300; ++step)
{
    world.Step();
    blows += world.Events(Ls.EventHit).Length;
}
recorder.Finish();
Console.WriteLine($"{blows} blows; the hash is {world.Hash():x16}");
