// A scene's ragdolls in Jolt, with the same capsules, masses, limits and friction. The scene gives every field that is
// read here, and its bones have the model's axes at rest.
#pragma once
#include "driver.hpp"
#include <Jolt/Jolt.h>

#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/RotatedTranslatedShape.h>
#include <Jolt/Physics/Constraints/HingeConstraint.h>
#include <Jolt/Physics/Constraints/SwingTwistConstraint.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/Physics/Ragdoll/Ragdoll.h>

inline JPH::Vec3 jolt_vector(V3 v)
{
    return {v[0], v[1], v[2]};
}

inline JPH::Quat jolt_rotation(V4 q)
{
    return JPH::Quat(q[0], q[1], q[2], q[3]).Normalized();
}

inline JPH::Ref<JPH::TwoBodyConstraintSettings> joint_settings(const json &bone, JPH::RVec3 at, JPH::Quat model)
{
    const JPH::Quat own = model * jolt_rotation(bone["axes"]);
    const JPH::Quat parents = model * jolt_rotation(bone["tilt"]) * jolt_rotation(bone["axes"]);
    if (bone["joint"] == "hinge") {
        auto *hinge = new JPH::HingeConstraintSettings;
        hinge->mPoint1 = hinge->mPoint2 = at;
        hinge->mHingeAxis1 = parents.RotateAxisX(), hinge->mNormalAxis1 = parents.RotateAxisY();
        hinge->mHingeAxis2 = own.RotateAxisX(), hinge->mNormalAxis2 = own.RotateAxisY();
        hinge->mLimitsMin = bone["twist"][0], hinge->mLimitsMax = bone["twist"][1];
        hinge->mMaxFrictionTorque = bone["friction"];
        return hinge;
    }
    auto *ball = new JPH::SwingTwistConstraintSettings;
    ball->mPosition1 = ball->mPosition2 = at;
    ball->mTwistAxis1 = parents.RotateAxisX(), ball->mPlaneAxis1 = parents.RotateAxisY();
    ball->mTwistAxis2 = own.RotateAxisX(), ball->mPlaneAxis2 = own.RotateAxisY();
    ball->mNormalHalfConeAngle = ball->mPlaneHalfConeAngle = bone["cone"];
    ball->mTwistMinAngle = bone["twist"][0], ball->mTwistMaxAngle = bone["twist"][1];
    ball->mMaxFrictionTorque = bone["friction"];
    return ball;
}

inline JPH::Ref<JPH::Ragdoll> add_ragdoll(JPH::PhysicsSystem &system, const json &doll, bool sleep)
{
    const JPH::Quat model = jolt_rotation(doll["rotation"]);
    const JPH::Ref<JPH::RagdollSettings> settings = new JPH::RagdollSettings;
    settings->mSkeleton = new JPH::Skeleton;
    for (const json &bone : doll["bones"]) {
        const json &shape = bone["shape"];
        settings->mSkeleton->AddJoint(std::to_string(settings->mParts.size()), bone.value("parent", -1));
        JPH::RagdollSettings::Part &part = settings->mParts.emplace_back();
        part.SetShape(new JPH::RotatedTranslatedShape(
            jolt_vector(shape["position"]), jolt_rotation(shape["rotation"]),
            new JPH::CapsuleShape(shape["capsule"][1].get<float>(), shape["capsule"][0].get<float>())));
        part.mPosition = jolt_vector(doll["position"]) + model * jolt_vector(bone["position"]);
        part.mRotation = model, part.mMotionType = JPH::EMotionType::Dynamic, part.mObjectLayer = 1;
        part.mOverrideMassProperties = JPH::EOverrideMassProperties::CalculateInertia;
        part.mMassPropertiesOverride.mMass = bone["mass"];
        part.mLinearDamping = 0, part.mAngularDamping = doll["angular_damping"], part.mFriction = 0.6f;
        part.mAllowSleeping = sleep, part.mApplyGyroscopicForce = true;
        if (bone.contains("parent")) part.mToParent = joint_settings(bone, part.mPosition, model);
    }
    settings->DisableParentChildCollisions();
    settings->CalculateConstraintPriorities();
    const JPH::Ref<JPH::Ragdoll> ragdoll = settings->CreateRagdoll(doll["key"].get<uint32_t>(), 0, &system);
    ragdoll->AddToPhysicsSystem(JPH::EActivation::Activate);
    return ragdoll;
}
