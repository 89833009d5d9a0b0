using System;
using Lockstep.Components;

namespace Lockstep.Tests
{
    static class StageTests
    {
        static SceneNode Cube(SceneNode parent, ulong key, int x)
        {
            SceneNode node = parent.Add(new SceneNode(key) { Position = new FixedVec3(x, 0, 0) });
            node.Colliders.Add(new Collider(ShapeDef.Box(0.5f, 0.5f, 0.5f)));
            return node;
        }

        static ulong OwnerOf(SceneNode node) => node.Colliders[0].Shape.Body.Key;

        public static void A_collider_joins_the_nearest_body_above_it()
        {
            using var world = new World();
            var stage = new Stage(world);
            SceneNode top = Cube(stage.Root, 1, 10), middle = Cube(top.Add(new SceneNode()), 2, 2), low = Cube(middle, 3, 2);
            stage.Sync();
            Expect.That((OwnerOf(top), OwnerOf(middle), OwnerOf(low)) == (1, 2, 3));
            Expect.That(world.BodyGetState(low.Body).Type == Ls.BodyStatic && world.BodyGetState(low.Body).Position.X == 14);

            top.Rigidbody = new Rigidbody();
            stage.Sync();
            Expect.That((OwnerOf(middle), OwnerOf(low), world.Bodies(default)) == (1, 1, 1));
            Expect.Near(world.BodyGetMass(top.Body).MassValue, 3000, 0.1);
            Expect.Near(world.BodyGetMass(top.Body).Center.X, 2, 1e-5);
            Expect.That(stage.ColliderOf(top.Body, 3).Node == low && stage.NodeOf(top.Body) == top);

            for (int step = 0; step < 60; ++step) world.Step();
            middle.Rigidbody = new Rigidbody { Mass = 5 };
            stage.Sync();
            Expect.That((OwnerOf(middle), OwnerOf(low)) == (2, 2));
            Expect.Near(world.BodyGetMass(top.Body).MassValue, 1000, 0.1);
            Expect.Near(world.BodyGetMass(middle.Body).MassValue, 5, 0);
            Expect.Near((double)world.BodyGetState(middle.Body).Position.Y, -9.81 / 2, 0.05);

            top.Add(low);
            middle.Detach();
            stage.Sync();
            Expect.That(OwnerOf(low) == 1 && !world.BodyExists(middle.Body) && world.BodyShapes(top.Body, default) == 2);
        }

        public static void Scale_and_mirrors_pass_through_rotated_children()
        {
            using var world = new World();
            var stage = new Stage(world);
            SceneNode stretched = stage.Root.Add(new SceneNode(1) { Scale = new Vec3(4, 1, 1), Rigidbody = new Rigidbody() });
            Cube(stretched, 0, 1).Rotation = Quat.FromAxisAngle(new Vec3(0, 0, 1), MathF.PI / 2);
            SceneNode mirror = stage.Root.Add(new SceneNode { Position = new FixedVec3(0, 0, 9), Scale = new Vec3(-1, 1, 1) });
            Cube(mirror.Add(new SceneNode { Rotation = Quat.FromAxisAngle(new Vec3(0, 0, 1), MathF.PI / 6) }), 2, 10);
            stage.Sync();

            Expect.That(world.CastRay(default, new Vec3(9, 0, 0), out Hit hit));
            Expect.Near(hit.Distance, 2, 1e-4);
            Expect.That(world.CastRay(new FixedVec3(4, 3, 0), new Vec3(0, -9, 0), out hit));
            Expect.Near(hit.Distance, 2.5, 1e-4);
            Expect.That(world.CastRay(new FixedVec3(0, 0, 9), new Vec3(-20 * MathF.Cos(MathF.PI / 6), 10, 0), out hit));
            Expect.Near(hit.Distance, 9.5, 1e-4);
            Expect.Near(hit.Normal.Y, -0.5, 1e-4);
        }

        public static void Syncing_changes_only_what_differs_even_after_a_restore()
        {
            using var world = new World();
            using var snapshot = new Snapshot();
            using Asset hull = Asset.Hull(new[] { default, new Vec3(1, 0, 0), new Vec3(0, 1, 0), new Vec3(0, 0, 1) });
            var stage = new Stage(world);
            stage.Root.Add(new SceneNode(9) { Position = new FixedVec3(0, -3, 0) }).Colliders.Add(new Collider(ShapeDef.Plane()));
            SceneNode body = Cube(stage.Root, 1, 0), part = Cube(body, 0, 1);
            body.Rigidbody = new Rigidbody();
            (part.Rotation, part.Scale) = (new Quat(0.1f, 0.7f, 0.3f, 0.2f), new Vec3(-0.3f, 0.7f, 1.1f));
            foreach (ShapeDef def in new[] { ShapeDef.Cone(0.3f, 0.7f), ShapeDef.Capsule(0.1f, 0.3f) })
                part.Colliders.Add(new Collider(def));
            part.Colliders.Add(new Collider(Ls.ShapeHull, hull));
            stage.Sync();
            for (int step = 0; step < 900; ++step) world.Step();
            Expect.That(world.BodyGetState(body.Body).Asleep == 1);
            ulong asleep = world.Hash();
            snapshot.Save(world);
            stage.Sync();
            Expect.That(world.Hash() == asleep);

            part.Colliders[0].Def.Friction = 0.1f;
            stage.Sync();
            ulong changed = world.Hash();
            snapshot.Restore(world);
            stage.Sync();
            Expect.That(changed != asleep && world.Hash() == changed);
        }

        static Asset Triangle() => Asset.Mesh(new[] { default, new Vec3(0, 0, 1), new Vec3(1, 0, 0) }, new[] { 0, 1, 2 });

        public static void Scenery_swaps_its_mesh_for_a_box_as_it_comes_loose_and_back()
        {
            using var world = new World();
            using Asset mesh = Triangle();
            var stage = new Stage(world);
            SceneNode node = Cube(stage.Root, 1, 0);
            Collider box = node.Colliders[0];
            foreach (bool isLoose in new[] { false, true, false })
            {
                node.Colliders[0] = isLoose ? box : new Collider(Ls.ShapeMesh, mesh);
                node.Rigidbody = isLoose ? new Rigidbody() : null;
                stage.Sync();
                Expect.That(world.BodyGetState(node.Body).Type == (isLoose ? Ls.BodyDynamic : Ls.BodyStatic));
                Expect.That(world.ShapeGet(node.Colliders[0].Shape).Type == (isLoose ? Ls.ShapeBox : Ls.ShapeMesh));
            }
        }

        public static void Nodes_may_share_a_collider()
        {
            using var world = new World();
            var stage = new Stage(world);
            SceneNode small = Cube(stage.Root, 1, 0), large = stage.Root.Add(new SceneNode(2) { Scale = new Vec3(2, 2, 2) });
            large.Colliders.Add(small.Colliders[0]);
            stage.Sync();
            small.Colliders[0].Def.HalfExtents.X = 3;
            stage.Sync();
            foreach (SceneNode node in new[] { small, large })
                Expect.Near(world.ShapeGet(new Shape { Body = node.Body, Number = 1 }).HalfExtents.X, 3 * node.Scale.X, 0);
        }

        public static void An_asset_that_is_gone_is_never_read()
        {
            using var world = new World();
            var stage = new Stage(world);
            SceneNode node = stage.Root.Add(new SceneNode(1));
            using (Asset mesh = Triangle())
            {
                node.Colliders.Add(new Collider(ShapeDef.Of(Ls.ShapeMesh, mesh)));
                Expect.Throws<InvalidOperationException>(stage.Sync);
                node.Colliders[0] = new Collider(Ls.ShapeMesh, mesh);
                stage.Sync();
            }
            ulong before = world.Hash();
            Expect.Throws<ObjectDisposedException>(stage.Sync);
            Expect.That(world.Hash() == before);
        }

        public static void A_bad_hierarchy_is_refused_by_name()
        {
            using var world = new World();
            var stage = new Stage(world);
            SceneNode first = Cube(stage.Root, 1, 0), twin = Cube(stage.Root, 1, 5);
            Expect.That(Expect.Throws<InvalidOperationException>(stage.Sync).Message.Contains("key") && world.Bodies(default) == 0);
            Expect.Throws<ArgumentException>(() => first.Add(stage.Root));
            twin.Detach();
            first.Scale = default;
            Expect.That(Expect.Throws<LockstepException>(stage.Sync).Message.Contains("node 1"));
        }
    }
}
