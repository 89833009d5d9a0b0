using System;

namespace Lockstep.Tests
{
    static class WorldTests
    {
        static Body Add(World world, uint type, FixedVec3 position, ShapeDef shape)
        {
            Body body = world.BodyCreate(BodyDef.Of(type, position));
            shape.Flags = Ls.ShapeContactEvents;
            world.ShapeCreate(body, shape);
            return body;
        }

        static World Heap()
        {
            var world = new World();
            Add(world, Ls.BodyStatic, default, ShapeDef.Plane());
            for (int i = 0; i < 20; ++i)
                Add(world, Ls.BodyDynamic, new FixedVec3(Fixed.Ratio(i, 9), 1 + i, 0), ShapeDef.Box(0.4f, 0.4f, 0.4f));
            return world;
        }

        public static void A_ball_falls_and_a_ray_finds_it()
        {
            using var world = new World();
            Body ball = Add(world, Ls.BodyDynamic, new FixedVec3(0, 100, 0), ShapeDef.Sphere(0.5f));
            for (int step = 0; step < 60; ++step) world.Step();
            Expect.Near(world.BodyGetState(ball).Velocity.Y, -9.81, 1e-3);
            Expect.That(world.CastRay(new FixedVec3(0, 100, 0), new Vec3(0, -10, 0), out Hit hit) && hit.Shape.Body == ball);
            Expect.Near(hit.Distance, 9.81 / 2 - 0.5, 0.05);

            Query sweep = Query.Of(Ls.QuerySweep, new FixedVec3(0, 100, 0));
            sweep.Travel = new Vec3(0, -10, 0);
            ShapeDef[] probe = { ShapeDef.Sphere(1) };
            var hits = new Hit[1];
            Expect.That(world.Query(sweep, probe, default, hits) == 1);
            Expect.Near(hits[0].Distance, hit.Distance - 1, 0.01);
            Expect.That(world.Query(sweep, probe, new[] { ball }, hits) == 0);
        }

        public static void A_refusal_is_an_exception_with_the_cause()
        {
            var world = new World();
            Body body = world.BodyCreate(BodyDef.Default, "caisse é 箱");
            Expect.That(world.BodyName(body) == "caisse é 箱");
            var refusal = Expect.Throws<LockstepException>(() => world.ShapeCreate(body, ShapeDef.Sphere(-1)));
            Expect.That(refusal.Code == Ls.ErrorInvalid && refusal.Message.Contains("radius"), refusal.Message);
            Expect.That(Expect.Throws<LockstepException>(() => world.BodyGetState(new Body(5))).Code == Ls.ErrorNotFound);
            Expect.That(Expect.Throws<LockstepException>(() => Asset.Load(new byte[64])).Code == Ls.ErrorDamaged);
            Expect.That(Expect.Throws<LockstepException>(() => _ = new Recorder(world, "no/such/é.lsr")).Message.Contains('é'));
            world.Dispose();
            world.Dispose();
            Expect.Throws<ObjectDisposedException>(world.Step);
        }

        public static void Rollback_and_portable_bytes_give_the_same_future()
        {
            using World world = Heap();
            using var other = new World();
            using var snapshot = new Snapshot();
            using Asset cooked = Asset.HeightField(new float[] { 1, 1, 1, 1, 2, 1 }, 3, 4, 4);
            using Asset hill = Asset.Load(cooked.ToBytes());
            Add(world, Ls.BodyStatic, new FixedVec3(-1, -1, -1), ShapeDef.Of(Ls.ShapeHeightField, hill));
            Expect.Throws<LockstepException>(() => snapshot.Restore(world));
            snapshot.Save(world);
            other.Deserialize(world.Serialize(), hill);
            for (int step = 0; step < 90; ++step) world.Step();
            ulong future = world.Hash();
            snapshot.Restore(world);
            Expect.That(world.Hash() != future);
            for (int step = 0; step < 90; ++step)
            {
                world.Step();
                other.StepBegin();
                other.StepEnd(default);
            }
            Expect.That(world.Hash() == future && other.Hash() == future);
        }

        public static void Edited_ground_is_saved_and_loaded()
        {
            using World world = new World(), other = new World();
            using Asset flat = Asset.HeightField(new float[9], 3, 1, 1);
            Shape ground = world.ShapeCreate(world.BodyCreate(BodyDef.Of(Ls.BodyStatic, default)), ShapeDef.Of(Ls.ShapeHeightField, flat));
            var area = new HeightArea { Column = 1, Row = 1, Columns = 2, Rows = 1 };
            Expect.Throws<ArgumentException>(() => world.HeightFieldEdit(ground, area, new float[1]));
            Expect.Throws<ArgumentException>(() => world.HeightFieldGet(ground, area, new float[2], new byte[1]));
            world.HeightFieldEdit(ground, area, new float[] { 3, 4 });
            string path = System.IO.Path.Combine(System.IO.Path.GetDirectoryName(Program.Layouts), "ground.lsr");
            world.SaveFile(path);
            other.LoadFile(path);
            var heights = new float[2];
            other.HeightFieldGet(ground, area, heights);
            Expect.That(heights[0] == 3 && heights[1] == 4);
        }

        public static void A_frame_makes_no_garbage()
        {
            using World world = Heap();
            using var snapshot = new Snapshot();
            var stage = new Components.Stage(world);
            stage.Root.Add(new Components.SceneNode(1) { Rigidbody = new Components.Rigidbody() });
            stage.Sync();
            var bodies = new Body[world.Bodies(default)];
            var poses = new RenderPose[world.Bodies(bodies)];
            long before = 0, seen = 0;
            for (int step = 0; step < 120; ++step)
            {
                if (step == 2) before = GC.GetAllocatedBytesForCurrentThread();
                snapshot.Save(world);
                world.BodyApplyImpulse(bodies[3], (Vec3)(new FixedVec3(1, 0, 0) * Fixed.Sin(step)));
                world.Step();
                world.RenderPoses(0.5f, bodies, poses);
                world.CastRay(poses[2].Position, new Vec3(0, -9, 0), out _);
                seen += world.Events(Ls.EventContactBegin).Length;
                foreach (RenderPose pose in stage.MovedPoses(0.5f)) _ = stage.NodeOf(pose.Body);
            }
            Expect.Near(GC.GetAllocatedBytesForCurrentThread() - before, 0, 0);
            Expect.That(seen > 0);
        }

        /// <summary>What the manual promises for left-handed engines.</summary>
        public static void Numbers_from_a_left_handed_engine_need_no_conversion()
        {
            using var world = new World();
            // Clockwise from above with x to the right and z ahead, which is a floor in Unity.
            using Asset floor = Asset.Mesh(new[] { new Vec3(-9, 0, -9), new Vec3(0, 0, 9), new Vec3(9, 0, -9) }, new[] { 0, 1, 2 });
            Add(world, Ls.BodyStatic, default, ShapeDef.Of(Ls.ShapeMesh, floor));
            Body box = Add(world, Ls.BodyDynamic, new FixedVec3(0, 1, 0), ShapeDef.Box(0.5f, 0.5f, 0.5f));
            for (int step = 0; step < 90; ++step) world.Step();
            Expect.Near((double)world.BodyGetState(box).Position.Y, 0.5, 0.01);
            // Unity turns ahead into right by a quarter turn about up.
            Expect.Near((double)((FixedQuat)Quat.FromAxisAngle(new Vec3(0, 1, 0), MathF.PI / 2) * new FixedVec3(0, 0, 1)).X, 1, 1e-6);
        }
    }
}
