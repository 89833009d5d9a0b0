namespace Lockstep.Tests
{
    static class ModuleTests
    {
        static World Ground()
        {
            var world = new World();
            world.ShapeCreate(world.BodyCreate(BodyDef.Of(Ls.BodyStatic, default)), ShapeDef.Plane());
            return world;
        }

        static void Run(World world, int steps)
        {
            for (int step = 0; step < steps; ++step) world.Step();
        }

        public static void A_car_drives_forward()
        {
            using World world = Ground();
            Body car = world.BodyCreate(BodyDef.Default);
            world.VehicleCreatePreset(car, VehiclePreset.Default);
            world.VehicleSetInput(car, new VehicleInput { Throttle = 1 });
            Run(world, 180);
            Vec3 velocity = world.BodyGetState(car).Velocity;
            Expect.That(velocity.X * velocity.X + velocity.Z * velocity.Z > 25);
            var states = new VehicleState[1];
            world.VehicleStates(new[] { car }, states);
            Expect.That(states[0].Speed > 5 && states[0].WheelsOnGround == 4);
            var wheels = new WheelState[4];
            Expect.That(world.WheelStates(1, new[] { car }, wheels) == 4);
        }

        public static void A_ragdoll_ends_on_the_ground()
        {
            using World world = Ground();
            RagdollDef def = RagdollDef.Of(Ls.RagdollJointed);
            def.Velocity = new Vec3(0, 0, 3);
            Ragdoll ragdoll = world.RagdollCreate(def, Humanoid.Default.Bones());
            Run(world, 240);
            var poses = new BonePose[world.RagdollBoneCount(ragdoll)];
            world.RagdollGetPoses(ragdoll, 1, default, def.Rotation, poses);
            Expect.Near(poses[Ls.BonePelvis].Position.Y, 0.25, 0.25);
        }

        public static void Damage_parts_every_chunk()
        {
            using World world = Ground();
            FractureDef cuts = FractureDef.Default;
            cuts.Count = 9;
            using Asset fracture = Asset.Fracture(ShapeDef.Box(1, 1, 1), cuts);
            Body block = world.BodyCreate(BodyDef.Default);
            world.DestructibleCreate(block, ShapeDef.Of(Ls.ShapeHull, fracture), DestructibleDef.Default);
            world.DestructibleDamage(block, default, 100, 1e6f);
            Expect.That(world.DestructiblePieces(block, default) == cuts.Count);
        }

        public static void A_particle_falls_freely()
        {
            using var world = new World();
            Deformable system = world.ParticlesCreate(DeformableDef.Default, ParticlesDef.Default);
            world.ParticlesAdd(system, 0, default, new[] { new Vec3(0, 1, 0) });
            Run(world, 30);
            Vec3[] positions = new Vec3[1], velocities = new Vec3[1];
            Expect.That(world.DeformablePoints(system, default, positions, velocities) == 1);
            Expect.Near(velocities[0].Y, -9.81 / 2, 0.05);
        }

        public static void Cloth_and_a_soft_body_are_cooked()
        {
            Vec3[] corners = { default, new Vec3(1, 0, 0), new Vec3(0, 1, 0), new Vec3(0, 0, 1) };
            using Asset sheet = Asset.ClothMesh(corners, new[] { 0, 1, 3, 0, 3, 2 });
            using Asset block = Asset.SoftMesh(corners, new[] { 0, 1, 3, 0, 3, 2, 0, 2, 1, 1, 2, 3 });
            using var world = new World();
            ClothDef cloth = ClothDef.Default;
            SoftBodyDef soft = SoftBodyDef.Default;
            (cloth.Mesh, soft.Mesh) = (sheet.Handle, block.Handle);
            Expect.That(world.DeformableGetState(world.ClothCreate(DeformableDef.Default, cloth)).TriangleCount == 2);
            Expect.That(world.DeformableGetState(world.SoftBodyCreate(DeformableDef.Default, soft)).PointCount > 4);
        }

        public static void A_solid_mesh_rests_on_its_face()
        {
            using World world = Ground();
            Vec3[] corners = { default, new Vec3(1, 0, 0), new Vec3(0, 1, 0), new Vec3(0, 0, 1) };
            using Asset solid = Asset.SolidMesh(corners, new[] { 0, 1, 3, 0, 3, 2, 0, 2, 1, 1, 2, 3 });
            Body body = world.BodyCreate(BodyDef.Of(Ls.BodyDynamic, new FixedVec3(0, Fixed.Ratio(1, 5), 0)));
            world.ShapeCreate(body, ShapeDef.Of(Ls.ShapeSolidMesh, solid));
            Run(world, 90);
            Expect.Near((double)world.BodyGetState(body).Position.Y, 0, 0.01);
        }
    }
}
