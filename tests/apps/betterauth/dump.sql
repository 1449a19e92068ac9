CREATE TABLE public.account (
    id text NOT NULL,
    "accountId" text NOT NULL,
    "providerId" text NOT NULL,
    "userId" text NOT NULL,
    "accessToken" text,
    "refreshToken" text,
    "idToken" text,
    "accessTokenExpiresAt" timestamp with time zone,
    "refreshTokenExpiresAt" timestamp with time zone,
    scope text,
    password text,
    "createdAt" timestamp with time zone DEFAULT CURRENT_TIMESTAMP NOT NULL,
    "updatedAt" timestamp with time zone NOT NULL
);
CREATE TABLE public.invitation (
    id text NOT NULL,
    "organizationId" text NOT NULL,
    email text NOT NULL,
    role text,
    "teamId" text,
    status text NOT NULL,
    "expiresAt" timestamp with time zone NOT NULL,
    "createdAt" timestamp with time zone DEFAULT CURRENT_TIMESTAMP NOT NULL,
    "inviterId" text NOT NULL
);
CREATE TABLE public.member (
    id text NOT NULL,
    "organizationId" text NOT NULL,
    "userId" text NOT NULL,
    role text NOT NULL,
    "createdAt" timestamp with time zone NOT NULL
);
CREATE TABLE public.organization (
    id text NOT NULL,
    name text NOT NULL,
    slug text NOT NULL,
    logo text,
    "createdAt" timestamp with time zone NOT NULL,
    metadata text
);
CREATE TABLE public.session (
    id text NOT NULL,
    "expiresAt" timestamp with time zone NOT NULL,
    token text NOT NULL,
    "createdAt" timestamp with time zone DEFAULT CURRENT_TIMESTAMP NOT NULL,
    "updatedAt" timestamp with time zone NOT NULL,
    "ipAddress" text,
    "userAgent" text,
    "userId" text NOT NULL,
    "activeOrganizationId" text,
    "activeTeamId" text,
    "impersonatedBy" text
);
CREATE TABLE public.team (
    id text NOT NULL,
    name text NOT NULL,
    "memberCount" integer NOT NULL,
    "organizationId" text NOT NULL,
    "createdAt" timestamp with time zone NOT NULL,
    "updatedAt" timestamp with time zone
);
CREATE TABLE public."teamMember" (
    id text NOT NULL,
    "teamId" text NOT NULL,
    "userId" text NOT NULL,
    "membershipKey" text,
    "createdAt" timestamp with time zone
);
CREATE TABLE public."twoFactor" (
    id text NOT NULL,
    secret text NOT NULL,
    "backupCodes" text NOT NULL,
    "userId" text NOT NULL,
    verified boolean,
    "failedVerificationCount" integer,
    "lockedUntil" timestamp with time zone
);
CREATE TABLE public."user" (
    id text NOT NULL,
    name text NOT NULL,
    email text NOT NULL,
    "emailVerified" boolean NOT NULL,
    image text,
    "createdAt" timestamp with time zone DEFAULT CURRENT_TIMESTAMP NOT NULL,
    "updatedAt" timestamp with time zone DEFAULT CURRENT_TIMESTAMP NOT NULL,
    role text,
    banned boolean,
    "banReason" text,
    "banExpires" timestamp with time zone,
    "twoFactorEnabled" boolean
);
CREATE TABLE public.verification (
    id text NOT NULL,
    identifier text NOT NULL,
    value text NOT NULL,
    "expiresAt" timestamp with time zone NOT NULL,
    "createdAt" timestamp with time zone DEFAULT CURRENT_TIMESTAMP NOT NULL,
    "updatedAt" timestamp with time zone DEFAULT CURRENT_TIMESTAMP NOT NULL
);
INSERT INTO public.account VALUES ('USt0Z30tUz9DPUoIOIUulVLW5a2fjXHr', 'Zq7hK2mVx9RtB4nLw6YcD1sFg8JpA3eU', 'credential', 'Zq7hK2mVx9RtB4nLw6YcD1sFg8JpA3eU', NULL, NULL, NULL, NULL, NULL, NULL, 'c2c297220f029d6c0bde38e9bfbad864:c87b20dbd36577e7f6bbb57d0db4dde737866d7ac359d8c6e1a71bb499394d6d709ad80a27c140f5cd35292736ee5f1001fa6daf2fdb6c627ef9b88c8984b817', '2026-12-25 21:20:42.424+00', '2026-12-25 21:20:42.424+00');
INSERT INTO public.account VALUES ('x5b7qKqtyTqPDLXl3eEZunYv4qB1vTx6', 'Bs5dN8kQy2WvH7jMr4XaC9tGf1LzE6oP', 'credential', 'Bs5dN8kQy2WvH7jMr4XaC9tGf1LzE6oP', NULL, NULL, NULL, NULL, NULL, NULL, '46295e971e9edaf33e3947d3ca54838d:1c652728897e3a2dbcf36be04b4c0b4f40b97efda489857affff25e0540f6d0f87ea99b2c234e7b307d19b119bccbd9f0d8baec4d75f74f0abba18c0cc6c0d71', '2026-12-25 21:20:42.781+00', '2026-12-25 21:20:42.781+00');
INSERT INTO public.account VALUES ('Np8sEYSH4jbSxRL1szgvUv7i5kKHT9IP', 'Cm3fT6pRw1KxV9bNh5YdS2gJq8MzA4uL', 'credential', 'Cm3fT6pRw1KxV9bNh5YdS2gJq8MzA4uL', NULL, NULL, NULL, NULL, NULL, NULL, 'c1e836bb14cb8fd3d263afc880a435e7:6fde8da6ada03f07994e3563935f97d84b10b7b20e915dbd5514f8e4f438505338bd4d3b3f4c7d529726d657f4a29900d58091a442055b376cf0699f68fe6772', '2026-12-25 21:20:43.129+00', '2026-12-25 21:20:43.129+00');
INSERT INTO public.invitation VALUES ('FHcHQKMeGYyUmOe4v19jepf5AynQWklO', 'aKIvOOPS5Vi65dPVfGgefzquzSCceLrU', 'bob.stone@example.test', 'member', NULL, 'accepted', '2026-12-27 21:20:43.46+00', '2026-12-25 21:20:43.46+00', 'Zq7hK2mVx9RtB4nLw6YcD1sFg8JpA3eU');
INSERT INTO public.invitation VALUES ('9s8dIbwEDUuc3Ogfx5CjwgfxlUJN6lYX', 'aKIvOOPS5Vi65dPVfGgefzquzSCceLrU', 'carol.moss@example.test', 'member', NULL, 'pending', '2026-12-27 21:20:43.5+00', '2026-12-25 21:20:43.5+00', 'Zq7hK2mVx9RtB4nLw6YcD1sFg8JpA3eU');
INSERT INTO public.invitation VALUES ('rJ4BQ91tHPACDE2J9TTLQZ9I7PshyYJl', 'PtaqTuARFXGgBz7DoRTUBXIqhK31YG6x', 'zelda.quillfeather@example.test', 'member', NULL, 'accepted', '2026-12-27 21:20:43.519+00', '2026-12-25 21:20:43.519+00', 'Bs5dN8kQy2WvH7jMr4XaC9tGf1LzE6oP');
INSERT INTO public.invitation VALUES ('1f5bJwQJfKO7MVVxOwbI2ze9Hh75riGf', 'dwYRmqYnmB4fexyg1XEedStWR9rgWDL4', 'zelda.quillfeather@example.test', 'member', NULL, 'pending', '2026-12-27 21:20:43.553+00', '2026-12-25 21:20:43.553+00', 'Cm3fT6pRw1KxV9bNh5YdS2gJq8MzA4uL');
INSERT INTO public.member VALUES ('U6fkvMCnWG5XX3yskg4HB50zcIihEe67', 'IGZd2RAC9f5Jf4lQWnnuNzuiwLx5Q0Ta', 'Zq7hK2mVx9RtB4nLw6YcD1sFg8JpA3eU', 'owner', '2026-12-25 21:20:43.31+00');
INSERT INTO public.member VALUES ('kvQtpWfjghg2qfYcVzBSrpnnp2hsGAjL', 'aKIvOOPS5Vi65dPVfGgefzquzSCceLrU', 'Zq7hK2mVx9RtB4nLw6YcD1sFg8JpA3eU', 'owner', '2026-12-25 21:20:43.348+00');
INSERT INTO public.member VALUES ('J48RxYUkE9v99jk3kmojXmP8EnaIYHHD', 'PtaqTuARFXGgBz7DoRTUBXIqhK31YG6x', 'Bs5dN8kQy2WvH7jMr4XaC9tGf1LzE6oP', 'owner', '2026-12-25 21:20:43.377+00');
INSERT INTO public.member VALUES ('rWlfjZMckW2lorhxuUcmJYZAbr1p3Py6', 'dwYRmqYnmB4fexyg1XEedStWR9rgWDL4', 'Cm3fT6pRw1KxV9bNh5YdS2gJq8MzA4uL', 'owner', '2026-12-25 21:20:43.407+00');
INSERT INTO public.member VALUES ('sP34HMj8G2LLrFZ1i92omKw5ZpBcH8rF', 'aKIvOOPS5Vi65dPVfGgefzquzSCceLrU', 'Bs5dN8kQy2WvH7jMr4XaC9tGf1LzE6oP', 'member', '2026-12-25 21:20:43.477+00');
INSERT INTO public.member VALUES ('VB0Xj7dnZrULNYuw6gktR7GN85GmHMGK', 'PtaqTuARFXGgBz7DoRTUBXIqhK31YG6x', 'Zq7hK2mVx9RtB4nLw6YcD1sFg8JpA3eU', 'member', '2026-12-25 21:20:43.536+00');
INSERT INTO public.organization VALUES ('IGZd2RAC9f5Jf4lQWnnuNzuiwLx5Q0Ta', 'Zelda Quillfeather''s workspace', 'quillfeather', NULL, '2026-12-25 21:20:43.307+00', NULL);
INSERT INTO public.organization VALUES ('aKIvOOPS5Vi65dPVfGgefzquzSCceLrU', 'Shared Co', 'shared', NULL, '2026-12-25 21:20:43.346+00', NULL);
INSERT INTO public.organization VALUES ('PtaqTuARFXGgBz7DoRTUBXIqhK31YG6x', 'Bob Co', 'bobco', NULL, '2026-12-25 21:20:43.375+00', NULL);
INSERT INTO public.organization VALUES ('dwYRmqYnmB4fexyg1XEedStWR9rgWDL4', 'Carol Co', 'carolco', NULL, '2026-12-25 21:20:43.406+00', NULL);
INSERT INTO public.session VALUES ('Pi1G8h91LzOiYSxVpQkazDPTdfCkkfH2', '2027-01-01 21:20:43.281+00', 'PXgyz3uQKNKg0QZhiFIkJl1k3a3zdoSw', '2026-12-25 21:20:43.282+00', '2026-12-25 21:20:43.438+00', '', '', 'Cm3fT6pRw1KxV9bNh5YdS2gJq8MzA4uL', 'dwYRmqYnmB4fexyg1XEedStWR9rgWDL4', 'nc4i6XDMDMibOJCN2f4uab2n8oTGzsgH', NULL);
INSERT INTO public.session VALUES ('b1M4GZoCxDNaCCX92GjmNsqXMWFksGI1', '2027-01-01 21:20:42.966+00', 'haGgqC9bHIH8IZyYlrdVp0yZskBnty88', '2026-12-25 21:20:42.966+00', '2026-12-25 21:20:43.479+00', '', '', 'Bs5dN8kQy2WvH7jMr4XaC9tGf1LzE6oP', 'aKIvOOPS5Vi65dPVfGgefzquzSCceLrU', 'OaId9if4Ype3BVraqar2cfWb23DrzUXH', NULL);
INSERT INTO public.session VALUES ('AUoBGsmSVCijYj33LDRCLzwkUb9Ni3Ks', '2027-01-01 21:20:42.589+00', 'faFXvyip3fcC4ESASjy9ouC77gSbPQoQ', '2026-12-25 21:20:42.589+00', '2026-12-25 21:20:43.537+00', '', '', 'Zq7hK2mVx9RtB4nLw6YcD1sFg8JpA3eU', 'PtaqTuARFXGgBz7DoRTUBXIqhK31YG6x', 'mSYjzWzcjqi93UKfbwUlbtazBiCUbCgG', NULL);
INSERT INTO public.session VALUES ('gt2CdWAeSj4mgOFyc8WCtHhLT2sPzcH2', '2026-12-25 22:20:43.563+00', 'KPezWcO2htxVaMY4lTxxEtbtGuyCAsVU', '2026-12-25 21:20:43.563+00', '2026-12-25 21:20:43.563+00', '', '', 'Bs5dN8kQy2WvH7jMr4XaC9tGf1LzE6oP', NULL, NULL, 'Zq7hK2mVx9RtB4nLw6YcD1sFg8JpA3eU');
INSERT INTO public.team VALUES ('cso17l9aLBUay7PSfI2idVv5jSeCO9gr', 'Zelda Quillfeather''s workspace', 1, 'IGZd2RAC9f5Jf4lQWnnuNzuiwLx5Q0Ta', '2026-12-25 21:20:43.312+00', NULL);
INSERT INTO public.team VALUES ('mSYjzWzcjqi93UKfbwUlbtazBiCUbCgG', 'Shared Co', 1, 'aKIvOOPS5Vi65dPVfGgefzquzSCceLrU', '2026-12-25 21:20:43.35+00', NULL);
INSERT INTO public.team VALUES ('OaId9if4Ype3BVraqar2cfWb23DrzUXH', 'Bob Co', 1, 'PtaqTuARFXGgBz7DoRTUBXIqhK31YG6x', '2026-12-25 21:20:43.38+00', NULL);
INSERT INTO public.team VALUES ('nc4i6XDMDMibOJCN2f4uab2n8oTGzsgH', 'Carol Co', 1, 'dwYRmqYnmB4fexyg1XEedStWR9rgWDL4', '2026-12-25 21:20:43.409+00', NULL);
INSERT INTO public."teamMember" VALUES ('duGhAqGFiIFQIcYJQUbn1BtpwTxsJBto', 'cso17l9aLBUay7PSfI2idVv5jSeCO9gr', 'Zq7hK2mVx9RtB4nLw6YcD1sFg8JpA3eU', 'xnFP3-tO4dIxdZ3lE9m883io37hhh5XnX-6sipX6bYo', '2026-12-25 21:20:43.328+00');
INSERT INTO public."teamMember" VALUES ('BN7PJrautqPPhhKLGtajcrYiUDEARKmT', 'mSYjzWzcjqi93UKfbwUlbtazBiCUbCgG', 'Zq7hK2mVx9RtB4nLw6YcD1sFg8JpA3eU', 'poGJgzulhoL59KRtp32pO2-RZ5FNBchtFEcKf8I75cc', '2026-12-25 21:20:43.358+00');
INSERT INTO public."teamMember" VALUES ('dPLydVwIGzfibS2rEWqOuBlbPoBAKlJZ', 'OaId9if4Ype3BVraqar2cfWb23DrzUXH', 'Bs5dN8kQy2WvH7jMr4XaC9tGf1LzE6oP', 'yAp5-_cvzezHOuOc7a4Y_XocguLS9OrRg0FUqDX7D5Y', '2026-12-25 21:20:43.389+00');
INSERT INTO public."teamMember" VALUES ('bgJvOt9lNlkIHzu9rYhzbqNuwm2zOPHC', 'nc4i6XDMDMibOJCN2f4uab2n8oTGzsgH', 'Cm3fT6pRw1KxV9bNh5YdS2gJq8MzA4uL', '8YGvAdd_FD8gQHE1GrnFumMErX_gVissuj-CTdep0z8', '2026-12-25 21:20:43.432+00');
INSERT INTO public."twoFactor" VALUES ('lynQhEyLvuMTNETpw213jdzuLzaalpTy', 'c91ef4ec31c6bf9346278e2c1ae2c3539cdefcee805556b02ef3b1ee69c985da35f0dcf5d3c3afdd13ba434bf06105c41ccb22b1784ca2a6250bb4908c33f327550fa80ec01f789d', '1c1c4cef054eefac53ee6794a45887aa07187c623404321586864a3e7f31edcfcbd0aec1c6c65aa5b85d7acfdeb2f1f3439a449bd8311d9e4f4bed1f644f84106ba394d9b89c3cf8ff32c848f2bc64ea9ccd0313eae5a7d69db7432d85e746594e039d25011ce806a5b840501cd285bc7c656ea840b7ab9d6201790627974449f4dd1fc12cbfaefe844eb0be1be2af5ff15c28823d0e0ba30a97fbf5bbc5a235c71d81991b0148a564bfc936b27a6a6d43b3b2be73', 'Zq7hK2mVx9RtB4nLw6YcD1sFg8JpA3eU', false, 0, NULL);
INSERT INTO public."user" VALUES ('Zq7hK2mVx9RtB4nLw6YcD1sFg8JpA3eU', 'Zelda Quillfeather', 'zelda.quillfeather@example.test', false, NULL, '2026-12-25 21:20:42.419+00', '2026-12-25 21:20:42.419+00', 'admin', false, NULL, NULL, false);
INSERT INTO public."user" VALUES ('Bs5dN8kQy2WvH7jMr4XaC9tGf1LzE6oP', 'Bob Stone', 'bob.stone@example.test', false, NULL, '2026-12-25 21:20:42.779+00', '2026-12-25 21:20:42.779+00', 'user', false, NULL, NULL, false);
INSERT INTO public."user" VALUES ('Cm3fT6pRw1KxV9bNh5YdS2gJq8MzA4uL', 'Carol Moss', 'carol.moss@example.test', false, NULL, '2026-12-25 21:20:43.127+00', '2026-12-25 21:20:43.127+00', 'user', false, NULL, NULL, false);
INSERT INTO public.verification VALUES ('cI48AD5mgwB3IuUfAYQg5d85KZy7mymp', 'reset-password:O6itq0hD9NrhPF0jd8wdZ4F4', 'Zq7hK2mVx9RtB4nLw6YcD1sFg8JpA3eU', '2026-12-25 22:20:43.577+00', '2026-12-25 21:20:43.577+00', '2026-12-25 21:20:43.577+00');
INSERT INTO public.verification VALUES ('REYyjwxXZbhsPybvVK4JWg67ziPcCGcw', 'magic-link:VNzdwhWamyBZJWpQzgLuAKOeicocpxzJ', '{"type":"magic-link","email":"zelda.quillfeather@example.test","name":"Zelda Quillfeather"}', '2026-12-25 21:25:43.583+00', '2026-12-25 21:20:43.583+00', '2026-12-25 21:20:43.583+00');
INSERT INTO public.verification VALUES ('iRF4T8OB9FrqDIWWsWNsvXTtIUZqxIhP', 'sign-in-otp-zelda.quillfeather@example.test', '532671:0', '2026-12-25 21:25:43.588+00', '2026-12-25 21:20:43.59+00', '2026-12-25 21:20:43.59+00');
ALTER TABLE ONLY public.account
    ADD CONSTRAINT account_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.invitation
    ADD CONSTRAINT invitation_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.member
    ADD CONSTRAINT member_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.organization
    ADD CONSTRAINT organization_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.organization
    ADD CONSTRAINT organization_slug_key UNIQUE (slug);
ALTER TABLE ONLY public.session
    ADD CONSTRAINT session_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.session
    ADD CONSTRAINT session_token_key UNIQUE (token);
ALTER TABLE ONLY public."teamMember"
    ADD CONSTRAINT "teamMember_membershipKey_key" UNIQUE ("membershipKey");
ALTER TABLE ONLY public."teamMember"
    ADD CONSTRAINT "teamMember_pkey" PRIMARY KEY (id);
ALTER TABLE ONLY public.team
    ADD CONSTRAINT team_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public."twoFactor"
    ADD CONSTRAINT "twoFactor_pkey" PRIMARY KEY (id);
ALTER TABLE ONLY public."user"
    ADD CONSTRAINT user_email_key UNIQUE (email);
ALTER TABLE ONLY public."user"
    ADD CONSTRAINT user_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.verification
    ADD CONSTRAINT verification_pkey PRIMARY KEY (id);
CREATE INDEX "account_userId_idx" ON public.account USING btree ("userId");
CREATE INDEX invitation_email_idx ON public.invitation USING btree (email);
CREATE INDEX "invitation_organizationId_idx" ON public.invitation USING btree ("organizationId");
CREATE INDEX "member_organizationId_idx" ON public.member USING btree ("organizationId");
CREATE INDEX "member_userId_idx" ON public.member USING btree ("userId");
CREATE INDEX "session_userId_idx" ON public.session USING btree ("userId");
CREATE INDEX "teamMember_teamId_idx" ON public."teamMember" USING btree ("teamId");
CREATE INDEX "teamMember_userId_idx" ON public."teamMember" USING btree ("userId");
CREATE INDEX "team_organizationId_idx" ON public.team USING btree ("organizationId");
CREATE INDEX "twoFactor_secret_idx" ON public."twoFactor" USING btree (secret);
CREATE INDEX "twoFactor_userId_idx" ON public."twoFactor" USING btree ("userId");
CREATE INDEX verification_identifier_idx ON public.verification USING btree (identifier);
ALTER TABLE ONLY public.account
    ADD CONSTRAINT "account_userId_fkey" FOREIGN KEY ("userId") REFERENCES public."user"(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.invitation
    ADD CONSTRAINT "invitation_inviterId_fkey" FOREIGN KEY ("inviterId") REFERENCES public."user"(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.invitation
    ADD CONSTRAINT "invitation_organizationId_fkey" FOREIGN KEY ("organizationId") REFERENCES public.organization(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.member
    ADD CONSTRAINT "member_organizationId_fkey" FOREIGN KEY ("organizationId") REFERENCES public.organization(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.member
    ADD CONSTRAINT "member_userId_fkey" FOREIGN KEY ("userId") REFERENCES public."user"(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.session
    ADD CONSTRAINT "session_userId_fkey" FOREIGN KEY ("userId") REFERENCES public."user"(id) ON DELETE CASCADE;
ALTER TABLE ONLY public."teamMember"
    ADD CONSTRAINT "teamMember_teamId_fkey" FOREIGN KEY ("teamId") REFERENCES public.team(id) ON DELETE CASCADE;
ALTER TABLE ONLY public."teamMember"
    ADD CONSTRAINT "teamMember_userId_fkey" FOREIGN KEY ("userId") REFERENCES public."user"(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.team
    ADD CONSTRAINT "team_organizationId_fkey" FOREIGN KEY ("organizationId") REFERENCES public.organization(id) ON DELETE CASCADE;
ALTER TABLE ONLY public."twoFactor"
    ADD CONSTRAINT "twoFactor_userId_fkey" FOREIGN KEY ("userId") REFERENCES public."user"(id) ON DELETE CASCADE;
